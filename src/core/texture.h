#pragma once

#include <cstddef>

#include "terrabake/terrain.h"

namespace terrabake {

/// The bytes of one row of 4 x 4 blocks, and of a whole level.
std::size_t level_row_bytes(const Texture& texture, std::size_t level);
std::size_t level_bytes(const Texture& texture, std::size_t level);

}  // namespace terrabake
