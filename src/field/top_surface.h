#pragma once

#include <optional>

#include "core/heightfield.h"
#include "core/remarks.h"
#include "core/source.h"

namespace terrabake {

struct TopSurface {
    Heightfield field;  ///< In the mesh's units, with NaN where the mesh does not cover its bounding rectangle.
    double datum = 0;   ///< The y from which the heights count, so that floats lose nothing far from the origin.
};

/// A mesh as seen from above: at its own samples if it is a regular grid, or else on a grid that keeps its detail.
/// `datum` is by default its lowest point. Throws Error if it covers no ground.
TopSurface top_surface(const Source& source, std::optional<double> datum, Remarks& remarks);

/// The `corners_of` a source's mesh. Throws Error if it has no width or no depth.
std::pair<glm::dvec3, glm::dvec3> ground_corners_of(const Source& source);

}  // namespace terrabake
