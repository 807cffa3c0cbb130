#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// How far sea level lies above the WGS 84 ellipsoid, over one place.
class Geoid {
public:
    /// The same everywhere.
    explicit Geoid(double height = 0) : heights_(4, height) {}

    /// From PROJ's copy of the model. Throws Error where that is not installed.
    static Geoid egm96(const Placement& place);

    /// By the place's `uv`.
    double at(const glm::dvec2& uv) const;

private:
    glm::ivec2 cells_{1};
    std::vector<double> heights_;  ///< Row by row, from rim to rim.
};

}  // namespace terrabake
