#pragma once

#include "core/image.h"
#include "core/view.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Draws a baked terrain with no GPU, antialiased, in the viewer's shading.
Image render_preview(const Terrain& terrain, const ViewOptions& options);

}  // namespace terrabake
