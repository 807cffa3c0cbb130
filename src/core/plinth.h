// A terrain with no base is an open sheet. The preview and the desktop viewer stand it on a plinth, for display only.
#pragma once

#include "terrabake/terrain.h"

namespace terrabake {

/// The y on which the terrain stands: that of its base's floor, its plinth's foot or a kept mesh's lowest point.
/// The same before and after `add_plinth`.
float floor_height(const Terrain& terrain);

/// Adds walls from the edge down to `floor_height`, as base chunks. Leaves a kept mesh, or one with a base, as it is.
void add_plinth(Terrain& terrain);

}  // namespace terrabake
