#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "world/view/loaded_tile.h"

namespace terrabake::viewer {

/// What a HoloLens 2 draws 60 times a second.
inline constexpr std::size_t headset_triangles = 100'000;

/// The most tufts to draw from each tile's table. Those of a world share `room` triangles, at one density. A terrain on
/// its own was baked to its budget, and gives up only what its overlays take and, in a headset, its plinth.
std::vector<std::size_t> share_tufts(const LoadedTile& root, std::span<const ShownTile> tiles, std::size_t room,
                                     bool is_headset);

}  // namespace terrabake::viewer
