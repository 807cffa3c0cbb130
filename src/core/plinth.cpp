#include "core/plinth.h"

#include <algorithm>
#include <cmath>
#include <glm/vec3.hpp>
#include <vector>

#include "core/edge_loops.h"
#include "core/geometry.h"

namespace terrabake {
namespace {

constexpr double plinth_depth_per_side = 0.022;

/// Strips that alternate between the edge and the floor, in as many chunks as they need.
class PlinthWalls {
public:
    PlinthWalls(Geometry& geometry, float floor) : geometry_(geometry), bounds_(bounds_of(geometry)) {
        bounds_.low[1] = floor;
        // A very flat terrain has a very fine height step, and the foot has to stay on the lattice.
        const Lattice& lattice = geometry.lattice;
        foot_ =
            static_cast<std::int32_t>(std::clamp(std::round((floor - lattice.origin[1]) / lattice.step[1]), -2e9, 2e9));
        start_chunk();
    }

    void add(const Rim& rim) {
        const EdgeLoop& loop = rim.loop;
        // As long as the edge, so that a sum of two leans to the longer.
        const auto outward = [&](std::size_t i) {
            const glm::dvec3 along = to_metres(geometry_.lattice, loop[(i + 1) % loop.size()]) -
                                     to_metres(geometry_.lattice, loop[i % loop.size()]);
            return glm::vec3(-along.z, 0, along.x);
        };
        for (std::size_t i = 0; i <= loop.size(); ++i) {
            const glm::vec3 before = outward(i + loop.size() - 1);
            const glm::vec3 after = outward(i);
            const bool has_before = rim.is_outer[(i + loop.size() - 1) % loop.size()];
            const bool has_after = rim.is_outer[i % loop.size()];
            const bool is_sharp = !has_before || !has_after || is_sharp_corner(geometry_.lattice, loop, i);
            const bool is_full = geometry_.chunks.back().vertex_count + 8 > max_chunk_vertices;
            if (i > 0 && has_before) add_upright(loop[i % loop.size()], is_sharp ? before : before + after, true);
            if (i == loop.size() || !has_after || (i > 0 && !is_sharp && !is_full)) continue;
            if (is_full) start_chunk();
            add_upright(loop[i], is_sharp ? after : before + after, false);
        }
    }

private:
    void start_chunk() {
        geometry_.chunks.push_back({.first_vertex = static_cast<std::uint32_t>(geometry_.vertices.size()),
                                    .first_index = static_cast<std::uint32_t>(geometry_.strips.size()),
                                    .is_base = true,
                                    .bounds = bounds_});
    }

    void add_upright(const EdgeLoop::value_type& top, const glm::vec3& normal, bool continues_strip) {
        Chunk& chunk = geometry_.chunks.back();
        if (!continues_strip && chunk.vertex_count > 0) geometry_.strips.push_back(strip_restart);
        for (const std::int32_t y : {top[1], foot_}) {
            geometry_.vertices.push_back({{top[0], y, top[2]}, encode_normal(normal)});
            geometry_.strips.push_back(static_cast<std::uint16_t>(chunk.vertex_count++));
        }
        chunk.index_count = static_cast<std::uint32_t>(geometry_.strips.size()) - chunk.first_index;
        chunk.triangle_count += continues_strip ? 2 : 0;
    }

    Geometry& geometry_;
    Bounds bounds_;
    std::int32_t foot_ = 0;
};

}  // namespace

bool needs_plinth(const Terrain& terrain) {
    return terrain.mesh_kind != MeshKind::keep && std::ranges::none_of(terrain.geometry.chunks, &Chunk::is_base);
}

float floor_height(const Terrain& terrain) {
    const double depth = needs_plinth(terrain) ? plinth_depth_per_side * std::max(terrain.size[0], terrain.size[2]) : 0;
    return static_cast<float>(bounds_of(terrain.geometry).low[1] - depth);
}

void add_plinth_walls(Terrain& tile, std::span<const Rim> rims, float floor) {
    if (std::ranges::none_of(rims, [](const Rim& rim) { return std::ranges::count(rim.is_outer, true) > 0; })) return;
    PlinthWalls walls(tile.geometry, floor);
    for (const Rim& rim : rims) walls.add(rim);
    if (!tile.vertex_weights.empty()) tile.vertex_weights.resize(tile.geometry.vertices.size(), {255, 0, 0, 0});
}

void add_plinth(Terrain& terrain) {
    if (terrain.geometry.vertices.empty() || !needs_plinth(terrain)) return;
    std::vector<Rim> rims;
    for (const EdgeLoop& loop : edge_loops(terrain.geometry)) rims.push_back({loop, std::vector(loop.size(), true)});
    add_plinth_walls(terrain, rims, floor_height(terrain));
}

}  // namespace terrabake
