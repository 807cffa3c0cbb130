#pragma once

#include <cstdint>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// The water's triangles, sorted for drawing.
struct WaterFaces {
    std::vector<std::uint32_t> level;  ///< Triangle lists of `Water::vertices`.
    std::vector<std::uint32_t> cut;    ///< Where the model's edge cuts through the water.
    std::vector<float> below;          ///< For each vertex, its depth under the surface.
};

WaterFaces water_faces(const Water& water);

}  // namespace terrabake
