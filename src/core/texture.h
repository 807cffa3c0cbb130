#pragma once

#include <cstddef>

#include "terrabake/terrain.h"

namespace terrabake {

/// The bytes of one row of 4 x 4 blocks or of plain pixels, and of a whole level.
std::size_t level_row_bytes(const Texture& texture, std::size_t level);
std::size_t level_bytes(const Texture& texture, std::size_t level);

/// The better of the two forms of the weights. Plain weights read rightly by the rule for `Maps::weights` too.
inline const Texture& weight_map(const Maps& maps) {
    return maps.exact_weights.levels.empty() ? maps.weights : maps.exact_weights;
}

}  // namespace terrabake
