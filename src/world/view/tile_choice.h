// Chooses the tiles that some eyes should see: the one that is worst on the screen gives way to its children, for as
// long as the budgets allow.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/view.h"
#include "world/view/tile_node.h"

namespace terrabake {

/// The pixels that a tile's greatest error, and one texel of its maps, may span.
inline constexpr double allowed_error_pixels = 1.5;
inline constexpr double allowed_texel_pixels = 1.25;

struct Outlook {
    std::vector<View> views;  ///< From the world, one for each eye. All get the same tiles.
    int height = 1000;        ///< Of the picture, in pixels.

    /// The pixels that a metre spans a metre away or, with no perspective, anywhere.
    double focal_pixels() const { return std::abs(views.front().projection[1][1]) * height / 2; }
};

struct TileBudget {
    std::size_t triangles = 0;  ///< Of the ground, the water and the routes in view.
    std::size_t bytes = 0;
};

/// Sets what each node is for these eyes.
void judge_tiles(TileNode& root, const Outlook& outlook);

/// Marks the nodes to split with `round`, and returns those whose children have yet to be loaded, the most urgent
/// first. With `looks_round`, what is out of view is made ready for a turn of the head, with what the budgets leave.
std::vector<TileNode*> choose_tiles(TileNode& root, const TileBudget& budget, std::uint64_t round, bool looks_round);

}  // namespace terrabake
