#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scatter/grass/meadow.h"

namespace terrabake {

/// Instances with their position, within `meadow.bounds`, and their up vector. Any leading part of them is blue noise
/// that follows the density. There are fewer than `count` only if the meadow cannot hold so many distinct roots.
std::vector<GrassInstance> scatter_roots(const Habitat& habitat, const Meadow& meadow, std::size_t count,
                                         std::uint64_t seed);

}  // namespace terrabake
