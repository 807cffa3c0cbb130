// The built-in trees, bushes and boulders, and cheap far levels for any species.
#pragma once

#include <cstdint>

#include "core/plant_kinds.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Levels and textures, in natural colours under a white instance. At scale 1 it has its real size. Each reaches below
/// its origin, so that it can stand on a slope.
Species grow_plant(PlantKind kind, std::uint64_t seed);

/// After a species' one level, adds ever simpler ones, and last a picture of it that faces the eye.
void add_far_levels(Species& species);

}  // namespace terrabake
