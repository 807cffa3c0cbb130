// What patterns are painted on.
#pragma once

#include <algorithm>
#include <glm/vec3.hpp>
#include <vector>

#include "material/patterns.h"

namespace terrabake {

struct Texel {
    glm::vec3 colour;  ///< At any scale.
    float height;      ///< In pixels.
};

/// A square that repeats, row by row. Its side is a power of two.
using Canvas = std::vector<Texel>;

/// A grey that turns yellow where `warmth` is positive and blue where it is negative.
inline glm::vec3 tone(float brightness, float warmth) {
    return std::max(brightness, 0.05F) * (1.0F + warmth * glm::vec3(1, 0.15F, -0.7F));
}

// The ground as one who stands on it sees it, at twice the side of the other patterns.
Canvas paint_near_meadow();
Canvas paint_forest_floor();
Canvas paint_near_rock();
Canvas paint_stony_soil();

/// One of the other patterns at that side, with a grain of this strength.
Canvas enlarge_canvas(const Canvas& canvas, float grain);

}  // namespace terrabake
