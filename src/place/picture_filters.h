// Filters for pictures whose alpha is 0 where they have no data.
#pragma once

#include <glm/vec2.hpp>

#include "core/image.h"

namespace terrabake {

/// Each pixel becomes the mean of a square block, with colours weighted by alpha.
Image shrink_picture(const Image& picture, int block);

/// Gives the pixels that have no data the colours near them, so that filtering leaves no dark fringe.
void bleed_colours(Image& picture);

/// Cubic, at a position that counts from the picture's corner and lies within it.
Rgba8 colour_between(const Image& picture, const glm::dvec2& position);

}  // namespace terrabake
