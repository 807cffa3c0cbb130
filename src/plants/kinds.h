// Each makes the near levels and the textures of one kind of plant.
#pragma once

#include <cstdint>

#include "terrabake/terrain.h"

namespace terrabake::plants {

Species grow_conifer(std::uint64_t seed);
Species grow_broadleaf(std::uint64_t seed);
Species grow_bush(std::uint64_t seed);
Species grow_boulder(std::uint64_t seed);
Species grow_pine(std::uint64_t seed);
Species grow_birch(std::uint64_t seed);
Species grow_palm(std::uint64_t seed);
Species grow_fern(std::uint64_t seed);
Species grow_flowers(std::uint64_t seed);

}  // namespace terrabake::plants
