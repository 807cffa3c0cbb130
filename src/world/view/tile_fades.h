// Takes the tiles that show towards those that were chosen, a level at a time and with no jump.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "world/view/tile_node.h"

namespace terrabake {

inline constexpr double tile_fade_seconds = 0.3;

/// What shows never has more than `triangles` in view, unless the root alone has. Where a fade would pass that, the
/// change is made at once, on the tiles where it is least seen.
void advance_fades(TileNode& root, std::uint64_t round, double seconds, std::size_t triangles);

/// With no fades.
void show_chosen(TileNode& root, std::uint64_t round);

std::vector<ShownTile> list_shown(const TileNode& root, std::size_t triangles);

}  // namespace terrabake
