#pragma once

#include "core/heightfield.h"
#include "core/image.h"
#include "tbk/picture/for_each.h"

namespace terrabake::tbk {

/// The occlusion map in the red channel, with a pixel for each cell of `corners`. The horizon is sought
/// as far as `reach`.
Image occlusion_of(const Heightfield& corners, double reach, ForEach for_each);

}  // namespace terrabake::tbk
