#pragma once

#include "core/heightfield.h"

namespace terrabake {

/// Each sample becomes the mean of a block's known ones, and a void if less than `least_share` of the block, or none
/// of it, is known.
Heightfield block_means(const Heightfield& field, int block_columns, int block_rows, double least_share);

}  // namespace terrabake
