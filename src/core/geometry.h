// Reading stored geometry back as metres, unit normals and triangles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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

/// `direction` need not be of unit length. Zero encodes as straight up.
std::array<std::int16_t, 2> encode_normal(const glm::dvec3& direction);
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
