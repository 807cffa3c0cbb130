#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <vector>

#include "core/heightfield.h"
#include "material/rules.h"
#include "tbk/encode/surface.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// How far the occlusion map seeks the horizon, as a share of the longest side.
inline constexpr double horizon_reach = 0.08;

/// Gives the surface at each texel of a row. It is called from many threads.
using FillRow = std::function<void(int row, std::span<SurfacePoint> points)>;

/// From the second layer on. Maps that are only seen from afar take fewer steps from bare to covered.
std::vector<tbk::Cover> find_covers(const LayerRules& rules, const glm::ivec2& sides, bool is_far,
                                    const FillRow& fill_row);

/// The normal, occlusion and weight maps of a field. `longest_side` is by default the grid's, at most 1024.
Maps bake_maps(const Heightfield& field, const LayerRules& rules, std::optional<int> longest_side, bool drawn);

}  // namespace terrabake
