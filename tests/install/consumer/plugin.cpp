#include <terrabake/tbk.h>

long count_triangles(const char* path) {
    long triangles = 0;
    for (const terrabake::Chunk& chunk : terrabake::read_tbk(path).geometry.chunks) triangles += chunk.triangle_count;
    return triangles;
}
