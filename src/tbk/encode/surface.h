#pragma once

#include <vector>

#include "core/heightfield.h"
#include "tbk/picture/surface.h"
#include "tbk/picture/wavelet.h"

namespace terrabake::tbk {

/// Makes the maps from what the file will hold of them.
class SurfaceEncoder {
public:
    /// `corners` is `grid` with a sample at each corner of the maps' texels. They are kept as coarsely as leaves the
    /// normal map no further from the truth than plain block compression of the exact normals would be.
    SurfaceEncoder(const Heightfield& corners, const Heightfield& grid, double horizon_reach);

    /// The surface at a texel as the reader will have it. Covers that follow these are the cheapest to store.
    glm::vec3 normal_at(int x, int y) const { return surface_.normal_at(x, y); }
    double height_at(int x, int y) const;

    /// From the second layer on.
    Maps finish(std::vector<Cover> covers) &&;

private:
    StoredSurface surface_;
    QuantisedPlane heights_;
    double lowest_ = 0;
    double metres_per_unit_ = 1;
};

}  // namespace terrabake::tbk
