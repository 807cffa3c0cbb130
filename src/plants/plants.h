// The built-in trees, bushes and boulders, and cheap far levels for any species.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "terrabake/terrain.h"

namespace terrabake {

enum class PlantKind { conifer, broadleaf, bush, boulder };

inline constexpr std::array<std::string_view, 4> plant_kind_names{"conifer", "broadleaf", "bush", "boulder"};

/// Levels and textures, in natural colours under a white instance. At scale 1 a conifer is about 16 m tall, a broadleaf
/// tree 13 m, a bush 1.5 m and a boulder 0.8 m. Each reaches below its origin, so that it can stand on a slope.
Species grow_plant(PlantKind kind, std::uint64_t seed);

/// After a species' one level, adds ever simpler ones, and last a picture of it that faces the eye.
void add_far_levels(Species& species);

}  // namespace terrabake
