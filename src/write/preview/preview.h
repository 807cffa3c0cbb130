#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/image.h"
#include "core/view.h"
#include "terrabake/terrain.h"
#include "terrabake/world.h"

namespace terrabake {

/// Draws a baked terrain with no GPU, antialiased, in the viewer's shading. A `view` takes the place of the options'
/// own.
Image render_preview(const Terrain& terrain, const ViewOptions& options, const std::optional<View>& view = {});

/// The same for a world, from the tiles that the picture needs. A damaged tile leaves its parent showing, and adds a
/// line to `problems`.
Image render_preview(const World& world, const ViewOptions& options, const std::optional<View>& view = {},
                     std::vector<std::string>* problems = nullptr);

}  // namespace terrabake
