#include <terrabake/tbk.h>
#include <terrabake/world.h>

long count_triangles(const char* path) {
    if (!terrabake::Queries(terrabake::World(path)).height(0, 0)) return -1;
    long triangles = 0;
    for (const terrabake::Chunk& chunk : terrabake::read_tbk(path).geometry.chunks) triangles += chunk.triangle_count;
    return triangles;
}
