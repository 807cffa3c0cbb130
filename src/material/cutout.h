#pragma once

#include <vector>

#include "core/image.h"

namespace terrabake {

inline constexpr int max_cutout_side = 2048;

/// Mip levels for a picture that is alpha-tested at one half, each letting through the same share as the picture.
/// The sides become powers of two, from 4 to `max_cutout_side`.
std::vector<Image> cutout_levels(const Image& picture);

}  // namespace terrabake
