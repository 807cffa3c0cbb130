// Finding where on a mesh grass may grow.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "core/mesh.h"
#include "scatter/grass/grass.h"
#include "scatter/grass/mask.h"

namespace terrabake {

/// All that decides whether grass grows at a point.
struct Habitat {
    const Geometry& geometry;
    const GrassSuitability& suitability;
    std::optional<GrassMask> mask;
    double max_slope;             ///< Degrees.
    glm::vec2 inland{HUGE_VALF};  ///< How far from the middle, in X and Z, a tuft does not overhang the rim.

    /// The least Y of a unit normal that is gentle enough.
    double least_up() const;

    /// From 0 to 1: the suitability times the mask, and next to nothing on the rim.
    float density(const glm::vec3& position, const Ground::Point& ground) const;
};

/// A part of one face, small enough to have one density.
struct Plot {
    std::array<glm::vec3, 3> corners;
    Triangle face;
    float density;
    float area;  ///< On a fine mesh this takes in the faces around it that were passed over.

    /// Where the density was measured.
    glm::vec3 centre() const { return (corners[0] + corners[1] + corners[2]) / 3.0F; }
};

struct Meadow {
    /// The last test that some ground passed, which is the reason when there are no plots.
    enum class Reached { nothing, gentle_face, paint };

    std::vector<Plot> plots;  ///< Along a space-filling curve, so that any run of them is a compact patch.
    Bounds bounds;
    double area = 0;
    Reached reached = Reached::nothing;
};

/// Cuts the ground where grass grows into enough plots for `tufts`, looking closer where there is little of it.
Meadow survey_meadow(const Habitat& habitat, std::size_t tufts);

}  // namespace terrabake
