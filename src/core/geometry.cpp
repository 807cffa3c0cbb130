#include "core/geometry.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <limits>

namespace terrabake {
namespace {

constexpr double snorm_limit = 32767;

// Mirrors the lower half of the octahedron into the corners of the square, and back.
glm::dvec2 fold(const glm::dvec2& p) {
    return {(1 - std::abs(p.y)) * (p.x < 0 ? -1 : 1), (1 - std::abs(p.x)) * (p.y < 0 ? -1 : 1)};
}

// Rounds in integers: a compiler may fuse a multiplication with an addition, and files depend on these exact bits.
std::int16_t to_snorm(double value) {
    const auto halves = static_cast<std::int32_t>(value * (2 * snorm_limit));
    return static_cast<std::int16_t>(halves - halves / 2);
}

float round_down(double value) {
    const auto nearest = static_cast<float>(value);
    return nearest > value ? std::nextafter(nearest, -std::numeric_limits<float>::infinity()) : nearest;
}

}  // namespace

std::array<std::int16_t, 2> encode_normal(const glm::dvec3& direction) {
    const double length = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
    if (!(length > 0)) return {0, 0};
    glm::dvec2 p(direction.x / length, direction.z / length);
    if (direction.y < 0) p = fold(p);
    return {to_snorm(p.x), to_snorm(p.y)};
}

glm::vec3 decode_normal(const std::array<std::int16_t, 2>& encoded) {
    glm::dvec2 p(encoded[0] / snorm_limit, encoded[1] / snorm_limit);
    const double y = 1 - std::abs(p.x) - std::abs(p.y);
    if (y < 0) p = fold(p);
    return glm::normalize(glm::dvec3(p.x, y, p.y));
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
