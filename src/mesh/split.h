#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

inline constexpr std::size_t most_pieces = 400;

struct Piece {
    std::string label;  ///< "A1", "A2", ... from west to east, then "B1" to the south of those.
    Geometry geometry;  ///< A closed solid, in its place in the whole.
};

/// Cuts a terrain along the lines of an even grid whose cells fit a bed, in metres along X and Z. Neighbours have the
/// same vertices where they meet, and a cell with nothing in it has no piece. Water is filled as by `fill_water`, and
/// a terrain with no base gets one as deep as its plinth. Throws Error for a kept mesh, or past `most_pieces` cells.
std::vector<Piece> split_terrain(const Terrain& terrain, double bed_width, double bed_depth);

}  // namespace terrabake
