#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

#include "core/heightfield.h"
#include "tbk/picture/occlusion.h"
#include "tbk/picture/surface.h"
#include "tbk/picture/wavelet.h"

namespace terrabake::tbk {

/// What a tile of a world makes its maps from.
struct TileSurface {
    /// The texels past the rim that `corners` must have, so that the occlusion on the rim sees all that it needs.
    static constexpr int apron = shade_reach + shade_spacing;

    SurfaceKind kind = SurfaceKind::tile;
    Heightfield corners;  ///< Its width and depth are not used.
    glm::dvec2 texel{1};  ///< In metres.
    Plane shade;          ///< The mean darkness at each node.
    bool is_far = false;  ///< Whether a finer level takes over before a texel is as large as a pixel.
};

/// Makes the maps from what the file will hold of them.
class SurfaceEncoder {
public:
    /// `corners` is `grid` with a sample at each corner of the maps' texels. They are kept as coarsely as leaves the
    /// normal map no further from the truth than plain block compression of the exact normals would be.
    SurfaceEncoder(const Heightfield& corners, const Heightfield& grid, double horizon_reach);

    /// Where two tiles overlap, their surfaces and their occlusion come out the same.
    explicit SurfaceEncoder(const TileSurface& tile);

    /// The surface at a texel as the reader will have it. Covers that follow these are the cheapest to store.
    glm::vec3 normal_at(int x, int y) const { return surface_.normal_at(x, y); }
    double height_at(int x, int y) const;

    /// The covers are from the second layer on. Drawing the textures would take a third of the bake, so unless they are
    /// `drawn` they are blank, and only their stored form is true.
    Maps finish(std::vector<Cover> covers, bool drawn = true) &&;

private:
    void shade(const Plane& true_corners, const Plane& means);

    StoredSurface surface_;
    QuantisedPlane heights_;
    Bytes rim_;
    Bytes shade_;
    std::int64_t foot_ = 0;  ///< The units that were taken off every corner, after `lowest_`.
    double lowest_ = 0;
    double metres_per_unit_ = 1;
};

}  // namespace terrabake::tbk
