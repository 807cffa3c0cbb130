// Meshes that are no height fields, in metres and facing outward.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/mesh.h"
#include "core/random.h"

namespace terrabake::test {

/// Adds `columns` by `rows` cells of the surface `place(column, row)`, with points of their own.
template <class Place>
void add_patch(SourceMesh& mesh, std::uint32_t columns, std::uint32_t rows, Place place) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t row = 0; row <= rows; ++row) {
        for (std::uint32_t column = 0; column <= columns; ++column) {
            mesh.positions.push_back(place(column, row));
            if (row == 0 || column == 0) continue;
            const std::uint32_t last = first + row * (columns + 1) + column;
            mesh.triangles.push_back({last - columns - 2, last - 1, last - columns - 1});
            mesh.triangles.push_back({last - columns - 1, last - 1, last});
        }
    }
}

/// Six faces of `cells` by `cells` that share no points. `shape` moves each point of the cube from -1 to 1.
template <class Shape>
SourceMesh shaped_cube(std::uint32_t cells, Shape shape) {
    SourceMesh mesh;
    for (int face = 0; face < 6; ++face) {
        add_patch(mesh, cells, cells, [&](std::uint32_t column, std::uint32_t row) {
            const bool positive = face % 2 == 0;
            glm::dvec3 point;
            point[face / 2] = positive ? 1 : -1;
            point[(face / 2 + 1) % 3] = 2.0 * (positive ? row : column) / cells - 1;
            point[(face / 2 + 2) % 3] = 2.0 * (positive ? column : row) / cells - 1;
            return shape(point);
        });
    }
    return mesh;
}

inline SourceMesh cube(std::uint32_t cells) {
    return shaped_cube(cells, [](const glm::dvec3& point) { return point / 2.0; });
}

/// A ball one metre across. Each point is then moved at random, by up to `roughness` cells along each axis.
inline SourceMesh boulder(std::uint32_t cells, double roughness) {
    return shaped_cube(cells, [&](const glm::dvec3& point) {
        const double length = std::sqrt(point.x * point.x + point.y * point.y + point.z * point.z);
        const auto key = [&](int axis) { return std::lround(point[axis] * cells); };
        glm::dvec3 moved = point / (2 * length);
        for (int axis = 0; axis < 3; ++axis) {
            moved[axis] += (random_unit(key(0), key(1), key(2), axis) - 0.5) * roughness / cells;
        }
        return moved;
    });
}

}  // namespace terrabake::test
