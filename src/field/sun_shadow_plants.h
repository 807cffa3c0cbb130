// The shadows of trees, bushes and boulders, in the channels of the sun's shadow that the land leaves free.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The height of the tallest instance that there can be, or zero.
float tallest_plant(const Terrain& root);

/// A plant, as far as its shadow goes.
struct PlantShade {
    glm::vec2 foot;  ///< X and Z.
    float scale;
    float stretch;  ///< A shadow is longer downhill, and shorter uphill.
    std::uint32_t species;
};

/// In the tile's space. Species that are grown from a density have none.
std::vector<PlantShade> plant_shades(const Terrain& root, const Terrain& tile, const glm::vec3& towards_sun);

/// For a picture from above of `size` metres, centred on the origin. Green becomes the share of the sun that plants let
/// through to the ground, and blue that of the sky. Alpha falls from 1 by the height to which their shadow reaches
/// there, as a share of `tallest_plant`.
void add_plant_shadows(Image& shadow, const glm::vec2& size, const Terrain& root, std::span<const PlantShade> shades,
                       const glm::vec3& towards_sun);

/// The shade of the species that are grown from a density, as the mean over their plants.
struct CoverShade {
    Image picture;  ///< With those channels. Empty where there is none.
    glm::vec2 corner{0};
    glm::vec2 size{1};
};

/// In the tile's space.
CoverShade cover_shade(const Terrain& root, const Terrain& tile, const glm::vec3& towards_sun);

/// As `add_plant_shadows`.
void add_cover_shade(Image& shadow, const glm::vec2& size, const CoverShade& cover);

/// Both, for all of a terrain's plants. The picture is enlarged if they need it.
void shade_with_plants(Image& shadow, const Terrain& terrain, const glm::vec3& towards_sun);

/// The green alone, for a kept mesh's picture of the depths into a sphere.
void add_plant_shadows_from_sun(Image& depths, const Terrain& terrain, const glm::vec3& towards_sun,
                                const glm::vec4& sphere);

}  // namespace terrabake
