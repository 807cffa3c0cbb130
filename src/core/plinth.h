// A terrain with no base is an open sheet. The preview and the desktop viewer stand it on a plinth, for display only.
#pragma once

#include <span>
#include <vector>

#include "core/edge_loops.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The y on which the terrain stands: that of its base's floor, its plinth's foot or a kept mesh's lowest point.
/// The same before and after `add_plinth`.
float floor_height(const Terrain& terrain);

/// Adds walls from the edge down to `floor_height`, as base chunks. Leaves a kept mesh, or one with a base, as it is.
void add_plinth(Terrain& terrain);

bool needs_plinth(const Terrain& terrain);

/// A loop round a tile of a world.
struct Rim {
    EdgeLoop loop;
    std::vector<bool> is_outer;  ///< Whether the edge from each point to the next is the world's, with no tile behind.
};

/// A tile's part of its world's plinth: walls from the outer edges down to `floor`.
void add_plinth_walls(Terrain& tile, std::span<const Rim> rims, float floor);

}  // namespace terrabake
