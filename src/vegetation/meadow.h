#pragma once

#include <cstddef>
#include <vector>

#include "terrabake/terrain.h"
#include "vegetation/plots.h"

namespace terrabake::vegetation {

/// A tile's `grass_cover`, grown round the eye. `focal_pixels` is the sight's, or less to save triangles.
class Meadow {
public:
    Meadow(const Terrain& root, const Terrain& tile);

    /// Narrows the next calls to what `sight` may see.
    void look(const Sight& sight);

    /// About the triangles that `select` would take, but far quicker.
    double estimate(const Sight& sight, float focal_pixels) const;

    /// The nearest come first.
    std::vector<PlantPose> select(const Sight& sight, float focal_pixels);

    std::size_t tuft_triangles() const { return tuft_triangles_; }

private:
    Thinning thinning(float focal_pixels) const;

    std::size_t tuft_triangles_;
    float tuft_height_;
    Plots plots_;
};

}  // namespace terrabake::vegetation
