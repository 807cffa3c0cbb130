#include "core/edge_loops.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <iterator>
#include <span>
#include <utility>

#include "core/geometry.h"
#include "core/vertex_normals.h"

namespace terrabake {
namespace {

using DirectedEdge = std::pair<EdgeLoop::value_type, EdgeLoop::value_type>;

// Those that have a face on one side only, in order.
std::vector<DirectedEdge> open_edges(const Geometry& geometry) {
    std::vector<DirectedEdge> candidates;
    for (const Chunk& chunk : geometry.chunks) {
        if (chunk.is_base) continue;
        std::vector<std::uint8_t> is_open(chunk.vertex_count);
        const auto strips = std::span(geometry.strips).subspan(chunk.first_index, chunk.index_count);
        for (const std::uint16_t vertex : open_vertices(chunk.vertex_count, strips)) is_open[vertex] = 1;
        for_each_triangle(geometry, chunk, [&](const Triangle& face) {
            for (std::size_t i = 0; i < 3; ++i) {
                const std::uint32_t from = face[i];
                const std::uint32_t to = face[(i + 1) % 3];
                if (is_open[from - chunk.first_vertex] != 0 && is_open[to - chunk.first_vertex] != 0) {
                    candidates.emplace_back(geometry.vertices[from].position, geometry.vertices[to].position);
                }
            }
        });
    }
    std::ranges::sort(candidates);
    std::vector<DirectedEdge> open;
    std::ranges::copy_if(candidates, std::back_inserter(open), [&](const DirectedEdge& edge) {
        return !std::ranges::binary_search(candidates, DirectedEdge{edge.second, edge.first});
    });
    return open;
}

}  // namespace

std::vector<EdgeLoop> edge_loops(const Geometry& geometry) {
    const std::vector<DirectedEdge> edges = open_edges(geometry);
    // Counted at the first of the edges that leave a point.
    std::vector<std::size_t> taken(edges.size());
    const auto take_edge_from = [&](const EdgeLoop::value_type& point) -> const DirectedEdge* {
        const std::size_t first = std::ranges::lower_bound(edges, point, {}, &DirectedEdge::first) - edges.begin();
        if (first == edges.size()) return nullptr;
        const std::size_t next = first + taken[first];
        if (next == edges.size() || edges[next].first != point) return nullptr;
        ++taken[first];
        return &edges[next];
    };
    std::vector<EdgeLoop> loops;
    for (const DirectedEdge& start : edges) {
        EdgeLoop loop;
        for (const DirectedEdge* edge = take_edge_from(start.first); edge != nullptr;) {
            loop.push_back(edge->first);
            edge = edge->second == start.first ? nullptr : take_edge_from(edge->second);
        }
        if (loop.size() >= 3) loops.push_back(std::move(loop));
    }
    return loops;
}

bool is_sharp_corner(const Lattice& lattice, const EdgeLoop& loop, std::size_t point) {
    constexpr double cosine_of_corner = 0.906;  // 25 degrees.
    const auto place = [&](std::size_t i) {
        const glm::dvec3 metres = to_metres(lattice, loop[i % loop.size()]);
        return glm::dvec2(metres.x, metres.z);
    };
    const glm::dvec2 before = place(point) - place(point + loop.size() - 1);
    const glm::dvec2 after = place(point + 1) - place(point);
    return glm::dot(before, after) <= cosine_of_corner * glm::length(before) * glm::length(after);
}

}  // namespace terrabake
