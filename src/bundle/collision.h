#pragma once

#include <optional>

#include "bundle/heights.h"
#include "terrabake/terrain.h"

namespace terrabake::bundle {

struct Collider {
    Geometry geometry;  ///< The ground alone, with no base.
    /// No sample of a height field is further above or below it. For a kept mesh, no point of either mesh is further
    /// from the other.
    double error = 0;
};

/// Throws Error if what the terrain holds cannot meet `bound`.
Collider make_collider(const Terrain& terrain, const Heights& heights, std::optional<double> bound);

}  // namespace terrabake::bundle
