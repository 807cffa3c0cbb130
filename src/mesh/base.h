#pragma once

#include <array>
#include <cstddef>

#include "terrabake/terrain.h"

namespace terrabake {

/// Under a rectangle. Each wall joins its side of the rim to two floor corners, and the floor is two triangles.
constexpr std::size_t base_triangle_count(std::size_t rim_edges) {
    return rim_edges + 4 + 2;
}

/// The sides of a tile that a neighbour continues, towards -X, -Z, +X and +Z. They get no wall.
using OpenSides = std::array<bool, 4>;

/// Closes a height field's geometry into a solid whose floor lies `depth` metres below y = 0.
/// Throws Error if the surface dips that far, or if the depth is past the lattice's range.
void add_base(Geometry& geometry, double depth, const OpenSides& open = {});

/// The same, but gives false and changes nothing if the edge touches itself, as that of a mesher's mesh never does.
bool try_add_base(Geometry& geometry, double depth, const OpenSides& open = {});

}  // namespace terrabake
