// Each function gives `whole`, which starts as a copy of the root, one part of the tiles of a level. Every tile has
// as many species as the root.
#pragma once

#include <span>

#include "core/remarks.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The geometry and what its vertices hold. It empties the tiles' own.
void join_meshes(std::span<Terrain> tiles, Terrain& whole);

/// Frees every mip of a tile's pictures but the one that `join_pictures` reads.
void keep_needed_mips(Terrain& tile, const Terrain& root);

/// The maps, the water's map, the drape and the plants' densities. It empties the tiles' own.
void join_pictures(std::span<Terrain> tiles, Terrain& whole, Remarks& remarks);

/// Grass and species, which it stands on the joined mesh.
void join_plants(std::span<const Terrain> tiles, Terrain& whole, Remarks& remarks);

}  // namespace terrabake
