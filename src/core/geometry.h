// Reading stored geometry back as metres, unit normals and triangles.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "core/mesh.h"
#include "terrabake/terrain.h"

namespace terrabake {

inline glm::dvec3 to_metres(const Lattice& lattice, const std::array<std::int32_t, 3>& point) {
    return {lattice.origin[0] + lattice.step[0] * point[0], lattice.origin[1] + lattice.step[1] * point[1],
            lattice.origin[2] + lattice.step[2] * point[2]};
}

inline std::array<glm::dvec3, 3> corners_in_metres(const Geometry& geometry, const Triangle& face) {
    const auto corner = [&](std::size_t i) { return to_metres(geometry.lattice, geometry.vertices[face[i]].position); };
    return {corner(0), corner(1), corner(2)};
}

inline constexpr float normal_limit = 32767;

/// Mirrors the lower half of the octahedron into the corners of the square, and back.
inline glm::vec2 fold_octahedron(const glm::vec2& p) {
    return {(1 - std::abs(p.y)) * (p.x < 0 ? -1.0F : 1.0F), (1 - std::abs(p.x)) * (p.y < 0 ? -1.0F : 1.0F)};
}

/// `direction` need not be of unit length. Zero encodes as straight up. The rounding is part of the file format.
inline std::array<std::int16_t, 2> encode_normal(const glm::vec3& direction) {
    const float length = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
    if (!(length > 0)) return {0, 0};
    glm::vec2 p(direction.x / length, direction.z / length);
    if (direction.y < 0) p = fold_octahedron(p);
    return {static_cast<std::int16_t>(std::lrint(p.x * normal_limit)),
            static_cast<std::int16_t>(std::lrint(p.y * normal_limit))};
}

glm::vec3 decode_normal(const std::array<std::int16_t, 2>& encoded);

/// Calls `visit(Triangle)` for each triangle that a GPU would draw, with indices into `geometry.vertices`.
template <class Visit>
void for_each_triangle(const Geometry& geometry, const Chunk& chunk, Visit&& visit) {
    std::uint32_t older = 0;
    std::uint32_t newer = 0;
    std::uint32_t length = 0;
    for (std::size_t i = 0; i < chunk.index_count; ++i) {
        const std::uint16_t index = geometry.strips[chunk.first_index + i];
        if (index == strip_restart) {
            length = 0;
            continue;
        }
        const std::uint32_t vertex = chunk.first_vertex + index;
        if (length >= 2 && older != newer && newer != vertex && older != vertex) {
            visit(length % 2 == 0 ? Triangle{older, newer, vertex} : Triangle{newer, older, vertex});
        }
        older = newer;
        newer = vertex;
        ++length;
    }
}

std::vector<Triangle> list_triangles(const Geometry& geometry);
std::size_t triangle_count(const Geometry& geometry);

/// The least and the greatest coordinates of one or more vertices.
std::array<std::array<std::int32_t, 3>, 2> lattice_box(std::span<const Vertex> vertices);

/// The smallest box in single precision that holds the vertices.
Bounds bounds_of(const Lattice& lattice, std::span<const Vertex> vertices);

/// Of all chunks, the base included.
Bounds bounds_of(const Geometry& geometry);

}  // namespace terrabake
