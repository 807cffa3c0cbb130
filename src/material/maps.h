#pragma once

#include <optional>

#include "core/heightfield.h"
#include "material/rules.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The normal, occlusion and weight maps of a field. `longest_side` is by default the grid's, at most 1024.
Maps bake_maps(const Heightfield& field, const LayerRules& rules, std::optional<int> longest_side);

}  // namespace terrabake
