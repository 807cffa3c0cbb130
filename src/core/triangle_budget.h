#pragma once

#include <algorithm>
#include <cstddef>

#include "core/geometry.h"
#include "terrabake/terrain.h"

namespace terrabake {

inline std::size_t overlay_triangles(const Terrain& terrain) {
    return (terrain.water.indices.size() + terrain.markings.indices.size()) / 3;
}

/// How many tufts to draw: all, but for those whose place in a budget of triangles `overlays` take. A terrain that
/// passes the budget without them was meant to, and is not brought under it.
inline std::size_t tufts_within(std::size_t budget, const Terrain& terrain, std::size_t overlays) {
    const std::size_t tufts = terrain.grass.instances.size();
    const std::size_t each = std::max<std::size_t>(terrain.grass.indices.size() / 3, 1);
    const std::size_t total = triangle_count(terrain.geometry) + overlays + tufts * each;
    const std::size_t excess = std::min(overlays, total - std::min(total, budget));
    return tufts - std::min(tufts, (excess + each - 1) / each);
}

}  // namespace terrabake
