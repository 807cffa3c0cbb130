#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "core/image.h"
#include "core/outline.h"
#include "overlay/water.h"

namespace terrabake {

/// The picture of `Water::map` for a terrain of this width and depth. `deepest` may be zero.
/// By default its sides suit the bodies' grid.
Image paint_water_map(const WaterBodies& bodies, double width, double depth, float deepest,
                      std::optional<glm::ivec2> sides = {});

/// `Water::share`, by such a picture.
float wet_share(const Image& map, const Outline& outline, const Terrain& terrain);

}  // namespace terrabake
