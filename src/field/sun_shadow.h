// The shadows that a terrain casts on itself. A renderer works them out once for its sun, then pays one fetch a pixel.
#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Laid out like the terrain's maps, and smooth enough to need no mips. Red is the share of the sun that the land lets
/// through, and the other channels are the plants': see sun_shadow_plants.h. A kept mesh has no single
/// ground: with a `shadow_sphere`, red is the depth into that as seen from the sun, and without it gets one white
/// pixel.
Image sun_shadow(const Terrain& terrain, const glm::vec3& towards_sun);

/// The share of the sun that shows above the steepest rise towards it.
float sunlit_share(float horizon_slope, const glm::vec3& towards_sun);

/// A centre and a radius, which is zero but for a kept mesh that has occlusion.
glm::vec4 shadow_sphere(const Terrain& terrain);

/// The soft shadow on the floor around a terrain that has an outline or a legend, as grey, in a square centred on the
/// origin.
struct FloorShadow {
    Image picture{1, 1, {{}}};
    float side = 0;  ///< In metres. Zero for a whole rectangle, whose shadow needs no picture, and for a kept mesh.
};

FloorShadow floor_shadow(const Terrain& terrain);

}  // namespace terrabake
