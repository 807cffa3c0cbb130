#include "core/geometry.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

namespace terrabake {
namespace {

float round_down(double value) {
    const auto nearest = static_cast<float>(value);
    return nearest > value ? std::nextafter(nearest, -std::numeric_limits<float>::infinity()) : nearest;
}

}  // namespace

glm::vec3 decode_normal(const std::array<std::int16_t, 2>& encoded) {
    glm::vec2 p(encoded[0] / normal_limit, encoded[1] / normal_limit);
    const float y = 1 - std::abs(p.x) - std::abs(p.y);
    if (y < 0) p = fold_octahedron(p);
    return glm::normalize(glm::vec3(p.x, y, p.y));
}

std::vector<Triangle> list_triangles(const Geometry& geometry) {
    std::vector<Triangle> triangles;
    triangles.reserve(triangle_count(geometry));
    for (const Chunk& chunk : geometry.chunks) {
        for_each_triangle(geometry, chunk, [&](const Triangle& triangle) { triangles.push_back(triangle); });
    }
    return triangles;
}

std::size_t triangle_count(const Geometry& geometry) {
    std::size_t count = 0;
    for (const Chunk& chunk : geometry.chunks) count += chunk.triangle_count;
    return count;
}

std::array<std::array<std::int32_t, 3>, 2> lattice_box(std::span<const Vertex> vertices) {
    std::array<std::int32_t, 3> low = vertices.front().position;
    std::array<std::int32_t, 3> high = low;
    for (const Vertex& vertex : vertices) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], vertex.position[axis]);
            high[axis] = std::max(high[axis], vertex.position[axis]);
        }
    }
    return {low, high};
}

Bounds bounds_of(const Lattice& lattice, std::span<const Vertex> vertices) {
    if (vertices.empty()) return {};
    const auto [low, high] = lattice_box(vertices);
    const glm::dvec3 from = to_metres(lattice, low);
    const glm::dvec3 to = to_metres(lattice, high);
    return {{round_down(from.x), round_down(from.y), round_down(from.z)},
            {-round_down(-to.x), -round_down(-to.y), -round_down(-to.z)}};
}

Bounds bounds_of(const Geometry& geometry) {
    Bounds bounds = geometry.chunks.empty() ? Bounds{} : geometry.chunks.front().bounds;
    for (const Chunk& chunk : geometry.chunks) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            bounds.low[axis] = std::min(bounds.low[axis], chunk.bounds.low[axis]);
            bounds.high[axis] = std::max(bounds.high[axis], chunk.bounds.high[axis]);
        }
    }
    return bounds;
}

}  // namespace terrabake
