// The sun's shadow on one tile. The land nearby is searched on the tile's own level, across its borders, and the
// horizon beyond comes from its parent. Two neighbours thus work out the same values along their border.
#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <vector>

#include "core/image.h"
#include "field/sun_shadow_plants.h"
#include "terrabake/terrain.h"
#include "terrabake/world.h"

namespace terrabake {

/// Values at the nodes of a grid over a tile's whole square, rim included, even where the world ends within it.
struct TileGrid {
    glm::dvec2 low{0};  ///< X and Z in the world.
    glm::dvec2 spacing{1};
    glm::ivec2 cells{0};
    std::vector<float> values;

    glm::dvec2 middle() const { return low + spacing * glm::dvec2(cells) / 2.0; }
};

/// What of a tile casts shadows.
struct TileRelief {
    TileGrid heights;
    std::vector<PlantShade> plants;  ///< From the middle of the grid.
    CoverShade cover;                ///< The same.
};

TileRelief relief_of(const Terrain& root, const Terrain& tile, const TileKey& key, const glm::vec3& towards_sun);

struct TileShadow {
    Image picture{1, 1, {{255, 255, 255, 255}}};  ///< With the channels of `sun_shadow`.
    glm::dvec2 centre{0};                         ///< Of the picture, in the world.
    glm::dvec2 size{0};                           ///< Zero where it lies as the maps do.
    TileGrid distant;  ///< The slope of the horizon that lies beyond what the tile's children search.
};

/// The relief of the tile that is so many columns and rows away, or null.
using NeighbourRelief = std::function<std::shared_ptr<const TileRelief>(const glm::ivec2&)>;

/// `TileShadow::distant` for a root.
TileGrid distant_horizon(const TileRelief& root, const glm::vec3& towards_sun);

TileShadow tile_shadow(const Terrain& root, const TileRelief& tile, const NeighbourRelief& neighbour,
                       const TileGrid& parent_distant, const glm::vec3& towards_sun, bool is_finest);

}  // namespace terrabake
