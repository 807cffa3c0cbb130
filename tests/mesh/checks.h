// Measurements of packed geometry that share no code with the packer.
#pragma once

#include <algorithm>
#include <glm/geometric.hpp>
#include <vector>

#include "core/geometry.h"

namespace terrabake::test {

using Position = std::array<std::int32_t, 3>;
using Face = std::array<Position, 3>;

/// Sorted, and each turned to begin at its least corner, so that equal surfaces give equal lists.
template <class PositionOf>
std::vector<Face> faces_of(const std::vector<Triangle>& triangles, PositionOf position_of) {
    std::vector<Face> faces;
    for (const Triangle& triangle : triangles) {
        const Face face{position_of(triangle[0]), position_of(triangle[1]), position_of(triangle[2])};
        faces.push_back(std::min({face, Face{face[1], face[2], face[0]}, Face{face[2], face[0], face[1]}}));
    }
    std::sort(faces.begin(), faces.end());
    return faces;
}

inline std::vector<Face> faces_of(const Mesh& mesh) {
    return faces_of(mesh.triangles, [&](std::uint32_t point) { return mesh.points[point]; });
}

inline std::vector<Face> faces_of(const Geometry& geometry) {
    return faces_of(list_triangles(geometry), [&](std::uint32_t vertex) { return geometry.vertices[vertex].position; });
}

/// Points to the front, and is twice the area long.
inline glm::dvec3 area_vector(const Lattice& lattice, const Face& face) {
    const glm::dvec3 first = to_metres(lattice, face[0]);
    return glm::cross(to_metres(lattice, face[1]) - first, to_metres(lattice, face[2]) - first);
}

/// The volume between the faces and y = 0, which for a closed and outward-facing solid is its own.
inline double signed_volume(const Geometry& geometry) {
    double volume = 0;
    for (const Face& face : faces_of(geometry)) {
        const auto y = [&](std::size_t corner) { return to_metres(geometry.lattice, face[corner]).y; };
        volume += area_vector(geometry.lattice, face).y / 2 * (y(0) + y(1) + y(2)) / 3;
    }
    return volume;
}

/// Whether, after welding by position, each edge comes exactly once in each direction.
inline bool is_watertight(const Geometry& geometry) {
    std::vector<std::array<Position, 2>> forward;
    std::vector<std::array<Position, 2>> backward;
    for (const Face& face : faces_of(geometry)) {
        for (std::size_t i = 0; i < 3; ++i) {
            forward.push_back({face[i], face[(i + 1) % 3]});
            backward.push_back({face[(i + 1) % 3], face[i]});
        }
    }
    std::sort(forward.begin(), forward.end());
    std::sort(backward.begin(), backward.end());
    return forward == backward && std::adjacent_find(forward.begin(), forward.end()) == forward.end();
}

/// The furthest that the normal of any corner lies from that of its face.
inline double worst_corner_normal(const Geometry& geometry, const Chunk& chunk) {
    double worst = 0;
    for_each_triangle(geometry, chunk, [&](const Triangle& triangle) {
        const auto position = [&](std::size_t i) { return geometry.vertices[triangle[i]].position; };
        const glm::dvec3 face = glm::normalize(area_vector(geometry.lattice, {position(0), position(1), position(2)}));
        for (const std::uint32_t vertex : triangle) {
            worst = std::max(worst, glm::distance(face, glm::dvec3(decode_normal(geometry.vertices[vertex].normal))));
        }
    });
    return worst;
}

}  // namespace terrabake::test
