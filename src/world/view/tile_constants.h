// What every renderer hands the shading and the plants for one tile, in that tile's space.
#pragma once

#include "shading/constants.h"
#include "vegetation/sight.h"
#include "world/view/loaded_tile.h"
#include "world/view/tile_choice.h"

namespace terrabake {

inline shading::TerrainConstants tile_constants(const LoadedTile& root, const LoadedTile& tile,
                                                const glm::vec3& towards_sun, float floor_side) {
    shading::TerrainConstants constants =
        shading::terrain_constants(root.terrain, tile.terrain, towards_sun, floor_side);
    if (const TileShadow& shadow = tile.shadow; shadow.size.x > 0) {
        constants.sun_scale = 1.0 / shadow.size;
        constants.sun_centre = 0.5 + (glm::dvec2(tile.origin().x, tile.origin().z) - shadow.centre) / shadow.size;
    }
    return constants;
}

inline Sight sight_of(const ShownTile& tile, const Outlook& outlook, bool grass) {
    const View& first = outlook.views.front();
    Sight sight{first.eye() - tile.loaded->origin(), {}, static_cast<float>(outlook.focal_pixels()), grass};
    for (const View& view : outlook.views) {
        sight.clip_from_terrain.emplace_back(view.projection * view.from(tile.loaded->origin()).view);
    }
    return sight;
}

}  // namespace terrabake
