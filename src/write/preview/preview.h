#pragma once

#include <optional>

#include "core/image.h"
#include "core/view.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Draws a baked terrain with no GPU, antialiased, in the viewer's shading. A `view` takes the place of the options'
/// own.
Image render_preview(const Terrain& terrain, const ViewOptions& options, const std::optional<View>& view = {});

}  // namespace terrabake
