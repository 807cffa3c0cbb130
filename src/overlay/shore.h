#pragma once

#include "core/image.h"
#include "overlay/water.h"

namespace terrabake {

/// The picture of `Water::map` for a terrain of this width and depth. `deepest` may be zero.
Image paint_water_map(const WaterBodies& bodies, double width, double depth, float deepest);

}  // namespace terrabake
