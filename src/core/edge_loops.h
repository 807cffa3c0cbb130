// Where a stored height field ends.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// Lattice points, from left to right as seen from outside. The last is joined to the first.
using EdgeLoop = std::vector<std::array<std::int32_t, 3>>;

/// One round each part of the surface and each hole. The base's chunks take no part.
std::vector<EdgeLoop> edge_loops(const Geometry& geometry);

/// Whether a wall under the loop has a hard edge at that point, rather than a curve.
bool is_sharp_corner(const Lattice& lattice, const EdgeLoop& loop, std::size_t point);

}  // namespace terrabake
