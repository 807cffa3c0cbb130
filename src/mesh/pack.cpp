#include "mesh/pack.h"

#include <meshoptimizer.h>

#include <glm/geometric.hpp>

#include "core/geometry.h"

namespace terrabake {

Geometry pack_geometry(Mesh mesh) {
    std::vector<glm::dvec3> normals(mesh.points.size(), glm::dvec3(0));
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](std::size_t i) { return to_metres(mesh.lattice, mesh.points[triangle[i]]); };
        for (const std::uint32_t point : triangle)
            normals[point] += cross(corner(1) - corner(0), corner(2) - corner(0));
    }
    Geometry geometry{mesh.lattice};
    constexpr std::uint32_t unused = ~0U;
    std::vector<std::uint32_t> vertex_of(mesh.points.size(), unused);
    for (std::size_t next = 0; next < mesh.triangles.size();) {
        Chunk chunk{static_cast<std::uint32_t>(geometry.vertices.size()), 0,
                    static_cast<std::uint32_t>(geometry.strips.size())};
        std::vector<unsigned> list;
        for (; next < mesh.triangles.size() && chunk.vertex_count + 3 <= max_chunk_vertices; ++next) {
            for (const std::uint32_t point : mesh.triangles[next]) {
                if (vertex_of[point] == unused || vertex_of[point] < chunk.first_vertex) {
                    vertex_of[point] = chunk.first_vertex + chunk.vertex_count++;
                    geometry.vertices.push_back({mesh.points[point], encode_normal(normals[point])});
                }
                list.push_back(vertex_of[point] - chunk.first_vertex);
            }
        }
        meshopt_optimizeVertexCacheStrip(list.data(), list.data(), list.size(), chunk.vertex_count);
        std::vector<unsigned> strips(meshopt_stripifyBound(list.size()));
        strips.resize(meshopt_stripify(strips.data(), list.data(), list.size(), chunk.vertex_count, strip_restart));
        geometry.strips.insert(geometry.strips.end(), strips.begin(), strips.end());
        chunk.index_count = static_cast<std::uint32_t>(strips.size());
        chunk.triangle_count = static_cast<std::uint32_t>(list.size() / 3);
        chunk.bounds = bounds_of(geometry.lattice, {&geometry.vertices[chunk.first_vertex], chunk.vertex_count});
        geometry.chunks.push_back(chunk);
    }
    return geometry;
}

}  // namespace terrabake
