#include "core/plinth.h"

#include <algorithm>
#include <cmath>
#include <glm/vec3.hpp>
#include <span>

#include "core/geometry.h"

namespace terrabake {
namespace {

constexpr double plinth_depth_per_side = 0.022;

bool lacks_base(const Terrain& terrain) {
    return terrain.mesh_kind != MeshKind::keep && std::ranges::none_of(terrain.geometry.chunks, &Chunk::is_base);
}

/// The vertices at the end of the grid that `outward` points to, from left to right as seen from there.
std::vector<Vertex> rim_side(std::span<const Vertex> surface, const glm::ivec3& outward) {
    const auto reach = [&](const Vertex& v) { return v.position[0] * outward.x + v.position[2] * outward.z; };
    const auto rightward = [&](const Vertex& v) { return v.position[0] * outward.z - v.position[2] * outward.x; };
    const int rim = reach(std::ranges::max(surface, {}, reach));
    std::vector<Vertex> side;
    std::ranges::copy_if(surface, std::back_inserter(side), [&](const Vertex& v) { return reach(v) == rim; });
    std::ranges::sort(side, {}, rightward);
    const auto coincide = [&](const auto& a, const auto& b) { return rightward(a) == rightward(b); };
    side.erase(std::unique(side.begin(), side.end(), coincide), side.end());
    return side;
}

/// One strip that alternates between the rim and the floor.
void append_wall(Geometry& geometry, std::span<const Vertex> rim, const glm::ivec3& outward, float floor) {
    const Lattice& lattice = geometry.lattice;
    // A very flat terrain has a very fine height step, and the foot has to stay on the lattice.
    const double foot = std::max(std::round((floor - lattice.origin[1]) / lattice.step[1]), -2e9);
    Chunk chunk{.first_vertex = static_cast<std::uint32_t>(geometry.vertices.size()),
                .vertex_count = static_cast<std::uint32_t>(2 * rim.size()),
                .first_index = static_cast<std::uint32_t>(geometry.strips.size()),
                .index_count = static_cast<std::uint32_t>(2 * rim.size()),
                .triangle_count = static_cast<std::uint32_t>(2 * rim.size() - 2),
                .is_base = true,
                .bounds = bounds_of(geometry)};
    chunk.bounds.low[1] = floor;
    for (Vertex vertex : rim) {
        vertex.normal = encode_normal(outward);
        geometry.vertices.push_back(vertex);
        vertex.position[1] = static_cast<std::int32_t>(foot);
        geometry.vertices.push_back(vertex);
    }
    for (std::uint32_t i = 0; i < chunk.index_count; ++i) geometry.strips.push_back(static_cast<std::uint16_t>(i));
    geometry.chunks.push_back(chunk);
}

}  // namespace

float floor_height(const Terrain& terrain) {
    const double depth = lacks_base(terrain) ? plinth_depth_per_side * std::max(terrain.size[0], terrain.size[2]) : 0;
    return static_cast<float>(bounds_of(terrain.geometry).low[1] - depth);
}

void add_plinth(Terrain& terrain) {
    Geometry& geometry = terrain.geometry;
    if (geometry.vertices.empty() || !lacks_base(terrain)) return;
    const float floor = floor_height(terrain);
    const std::size_t surface_vertices = geometry.vertices.size();
    for (const glm::ivec3& outward : {glm::ivec3(1, 0, 0), {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
        const std::vector<Vertex> rim = rim_side(std::span(geometry.vertices).first(surface_vertices), outward);
        constexpr std::size_t most = max_chunk_vertices / 2;
        for (std::size_t first = 0; first + 1 < rim.size(); first += most - 1) {
            append_wall(geometry, std::span(rim).subspan(first, std::min(most, rim.size() - first)), outward, floor);
        }
    }
    if (!terrain.vertex_weights.empty()) terrain.vertex_weights.resize(geometry.vertices.size(), {255, 0, 0, 0});
}

}  // namespace terrabake
