// Catmull and Rom, "A Class of Local Interpolating Splines" (1974).
#pragma once

#include <array>

namespace terrabake {

/// Of four samples, for a point `t` of the way from the second to the third.
constexpr std::array<double, 4> cubic_weights(double t) {
    const double s = 1 - t;
    return {-0.5 * t * s * s, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t};
}

}  // namespace terrabake
