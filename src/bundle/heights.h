#pragma once

#include "core/heightfield.h"
#include "terrabake/terrain.h"

namespace terrabake::bundle {

/// The finest grid of heights that there is for a terrain: its own samples, or else its mesh as seen from above.
class Heights {
public:
    /// `samples` may be null or empty, and must outlive it.
    Heights(const Terrain& terrain, const Heightfield* samples);

    const Heightfield& field() const { return samples_ != nullptr ? *samples_ : of_mesh_; }
    bool is_from_mesh() const { return samples_ == nullptr; }

    /// Whether the mesh leaves some of the rectangle uncovered. The heights run on smoothly there.
    bool has_holes() const { return has_holes_; }

    /// The heights that 0 and 65535 stand for. They differ.
    double low() const { return low_; }
    double high() const { return high_; }

private:
    const Heightfield* samples_;
    Heightfield of_mesh_;
    bool has_holes_ = false;
    double low_ = 0;
    double high_ = 1;
};

}  // namespace terrabake::bundle
