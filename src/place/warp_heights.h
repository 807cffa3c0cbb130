#pragma once

#include <glm/vec2.hpp>

#include "core/source.h"
#include "field/lazy_field.h"
#include "place/projections.h"

namespace terrabake {

/// Heights on another grid: cubic, with no overshoot at a cliff, and averaged where the target is the coarser.
/// It belongs to the thread of its `Projections`.
class HeightWarp {
public:
    HeightWarp(const MapExtent& target, const MapExtent& from, Projections& projections);

    /// Of `from`. It may run on round the Earth, or be empty.
    const Window& needed() const { return needed_; }

    /// A window of the target that begins at multiples of `piece_side`, from the heights of `needed`.
    Heightfield read(const LazyField& heights, const Window& window) const;

private:
    LazyField averaged(LazyField heights) const;
    void fill_piece(const LazyField& means, const Window& piece, Heightfield& field, const Window& window) const;

    PointTransform transform_;
    glm::ivec2 block_{1};
    Window needed_;
    glm::dvec2 corner_{0};  ///< Of `needed`, in the turn of the Earth that the positions are in.
};

}  // namespace terrabake
