#pragma once

#include "core/heightfield.h"
#include "core/image.h"

namespace terrabake {

/// The occlusion map in the red channel, with a pixel for each cell of `corners`.
Image bake_occlusion(const Heightfield& corners);

}  // namespace terrabake
