// The shadows that a terrain casts on itself. A renderer works them out once for its sun, then pays one fetch a pixel.
#pragma once

#include <glm/vec3.hpp>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The share of the sun that reaches the ground, as grey, laid out like the terrain's maps. It is smooth enough to need
/// no mips. A kept mesh has no single ground, and gets one white pixel.
Image sun_shadow(const Terrain& terrain, const glm::vec3& towards_sun);

/// The soft shadow on the floor around a terrain that has an outline or a legend, as grey, in a square centred on the
/// origin.
struct FloorShadow {
    Image picture{1, 1, {{}}};
    float side = 0;  ///< In metres. Zero for a whole rectangle, whose shadow needs no picture, and for a kept mesh.
};

FloorShadow floor_shadow(const Terrain& terrain);

}  // namespace terrabake
