#include "world/view/skirts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "core/geometry.h"

namespace terrabake {
namespace {

using LatticePoint = EdgeLoop::value_type;

/// Whether the edge runs along a side of the tile's rectangle, and the world goes on behind it.
bool is_inner_edge(const Terrain& tile, const Ground& world, const LatticePoint& from, const LatticePoint& to) {
    const Lattice& lattice = tile.geometry.lattice;
    glm::dvec3 beyond = (to_metres(lattice, from) + to_metres(lattice, to)) / 2.0;
    for (const int axis : {0, 2}) {
        const double step = std::abs(lattice.step[axis]);
        if (from[axis] != to[axis] || std::abs(beyond[axis]) < tile.size[axis] / 2 - step / 2) continue;
        beyond[axis] += std::copysign(std::min(step / 2, tile.size[axis] / 1024), beyond[axis]);
        return world.height_at(beyond.x + tile.tile.centre[0], beyond.z + tile.tile.centre[1]).has_value();
    }
    return false;
}

void append_skirt_vertex(Terrain& tile, std::uint32_t source, double steps_down) {
    Geometry& geometry = tile.geometry;
    const auto repeat = [&](auto& values) {
        if (values.empty()) return;
        values.resize(geometry.vertices.size() + 1);
        values.back() = values[source];
    };
    repeat(tile.vertex_weights);
    repeat(tile.upper_vertex_weights);
    repeat(tile.vertex_occlusion);
    Vertex vertex = geometry.vertices[source];
    vertex.position[1] = static_cast<std::int32_t>(std::max(vertex.position[1] - steps_down, -2e9));
    geometry.vertices.push_back(vertex);
    geometry.strips.push_back(static_cast<std::uint16_t>(geometry.chunks.back().vertex_count++));
}

}  // namespace

std::vector<Rim> rims_of_tile(const Terrain& tile, const Ground& world) {
    std::vector<Rim> rims;
    for (EdgeLoop& loop : edge_loops(tile.geometry)) {
        std::vector<bool> is_outer(loop.size());
        for (std::size_t i = 0; i < loop.size(); ++i) {
            is_outer[i] = !is_inner_edge(tile, world, loop[i], loop[(i + 1) % loop.size()]);
        }
        rims.push_back({std::move(loop), std::move(is_outer)});
    }
    return rims;
}

std::vector<std::array<std::uint32_t, 2>> inner_edges(const Geometry& geometry, std::span<const Rim> rims) {
    std::map<LatticePoint, std::uint32_t> numbers;
    for (const Rim& rim : rims) {
        for (const LatticePoint& point : rim.loop) numbers[point];
    }
    for (const Chunk& chunk : geometry.chunks) {
        for (std::uint32_t i = 0; i < chunk.vertex_count && !chunk.is_base; ++i) {
            const auto found = numbers.find(geometry.vertices[chunk.first_vertex + i].position);
            if (found != numbers.end()) found->second = chunk.first_vertex + i;
        }
    }
    std::vector<std::array<std::uint32_t, 2>> edges;
    for (const auto& [loop, is_outer] : rims) {
        for (std::size_t i = 0; i < loop.size(); ++i) {
            if (!is_outer[i]) edges.push_back({numbers[loop[i]], numbers[loop[(i + 1) % loop.size()]]});
        }
    }
    return edges;
}

glm::vec3 skirt_unfolding(const Terrain& tile, const Vertex& vertex) {
    const glm::dvec3 point = to_metres(tile.geometry.lattice, vertex.position);
    glm::vec3 outward(0);
    for (const int axis : {0, 2}) {
        const bool is_on_side = std::abs(point[axis]) >= (tile.size[axis] - tile.geometry.lattice.step[axis]) / 2;
        if (is_on_side) outward[axis] = point[axis] < 0 ? -1.0F : 1.0F;
    }
    const glm::vec3 normal = decode_normal(vertex.normal);
    outward.y = -(normal.x * outward.x + normal.z * outward.z) / std::max(normal.y, 0.2F);
    return outward;
}

void add_skirts(Terrain& tile, std::span<const Rim> rims, double depth) {
    Geometry& geometry = tile.geometry;
    const double steps = depth > 0 ? std::ceil(depth / geometry.lattice.step[1]) : 0;
    const auto add_upright = [&](std::uint32_t top) {
        append_skirt_vertex(tile, top, 0);
        append_skirt_vertex(tile, top, steps);
    };
    const std::size_t first_chunk = geometry.chunks.size();
    std::optional<std::uint32_t> last;
    for (const auto& [from, to] : inner_edges(geometry, rims)) {
        if (!last || geometry.chunks.back().vertex_count + 4 > max_chunk_vertices) {
            geometry.chunks.push_back({.first_vertex = static_cast<std::uint32_t>(geometry.vertices.size()),
                                       .first_index = static_cast<std::uint32_t>(geometry.strips.size())});
            add_upright(from);
        } else if (from != *last) {
            geometry.strips.push_back(strip_restart);
            add_upright(from);
        }
        add_upright(to);
        last = to;
        Chunk& chunk = geometry.chunks.back();
        chunk.triangle_count += 2;
        chunk.index_count = static_cast<std::uint32_t>(geometry.strips.size()) - chunk.first_index;
    }
    for (Chunk& chunk : std::span(geometry.chunks).subspan(first_chunk)) {
        chunk.bounds =
            bounds_of(geometry.lattice, std::span(geometry.vertices).subspan(chunk.first_vertex, chunk.vertex_count));
    }
}

}  // namespace terrabake
