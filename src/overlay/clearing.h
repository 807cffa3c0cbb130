#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// The ground on and beside a terrain's routes and pins, where nothing may grow.
class Clearing {
public:
    /// `margin` is in metres: about the height of what grows.
    Clearing(const Terrain& terrain, double margin);

    bool covers(double x, double z) const;

private:
    glm::dvec2 corner_{};
    double cell_ = 1;
    glm::ivec2 count_{};
    std::vector<bool> cells_;
};

}  // namespace terrabake
