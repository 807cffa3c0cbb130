#include "bake/report.h"

#include <meshoptimizer.h>

#include <numeric>

#include "core/geometry.h"

namespace terrabake {
namespace {

std::size_t count_distinct_points(const std::vector<Vertex>& vertices) {
    if (vertices.empty()) return 0;
    const meshopt_Stream positions{&vertices.front().position, sizeof(Vertex::position), sizeof(Vertex)};
    // meshoptimizer takes whole triangles, so the list is padded with vertex 0.
    std::vector<unsigned> all((vertices.size() + 2) / 3 * 3);
    std::iota(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(vertices.size()), 0U);
    std::vector<unsigned> remap(vertices.size());
    return meshopt_generateVertexRemapMulti(remap.data(), all.data(), all.size(), vertices.size(), &positions, 1);
}

}  // namespace

Figures measure_terrain(const Terrain& terrain, const TbkSummary& file) {
    const Geometry& geometry = terrain.geometry;
    Figures figures{
        .file = file,
        .mesh = terrain.mesh_kind,
        .size = terrain.size,
        .grid = terrain.grid,
        .vertices = count_distinct_points(geometry.vertices),
        .stored_vertices = geometry.vertices.size(),
        .triangles = triangle_count(geometry),
        .strip_indices = geometry.strips.size(),
        .chunks = geometry.chunks.size(),
        .height_step = terrain.height_step,
        .max_error = terrain.max_error,
        .rms_error = terrain.rms_error,
        .error_is_estimate = terrain.error_is_estimate,
        .maps = {terrain.maps.normal.width, terrain.maps.normal.height},
        .grass_instances = terrain.grass.instances.size(),
        .grass_triangles = terrain.grass.instances.size() * (terrain.grass.indices.size() / 3),
    };
    for (const Layer& layer : terrain.layers) figures.layers.push_back(layer.name);
    return figures;
}

std::string_view name_of(MeshKind kind) {
    return kind == MeshKind::adaptive ? "adaptive" : kind == MeshKind::grid ? "grid" : "keep";
}

}  // namespace terrabake
