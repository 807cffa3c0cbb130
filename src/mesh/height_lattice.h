// The heights that a height field's vertices may take.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/heightfield.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Multiples of a step that is the terrain's height over a power of two, so that both 0 and the height are among them.
/// The step depends on the height and the bound alone, which lets tiles that are baked apart meet exactly.
class HeightLattice {
public:
    /// The coarsest step that is at most `largest_step`, or else the finest there is.
    HeightLattice(const Heightfield& field, double height, double largest_step);

    double step() const { return step_; }
    double height() const { return height_; }
    const Lattice& stored() const { return stored_; }

    /// The least error that can be promised: rounding takes half of the finest step, and arithmetic a little more.
    double least_bound() const;

    double level(double y) const { return std::floor(y * steps_per_metre_ + 0.5); }
    float nearest(double y) const { return static_cast<float>(level(y) * step_); }

    /// Throws Error unless every height from `low` to `high` can be stored.
    void require_room(double low, double high) const;
    std::int32_t stored_coordinate(double y) const { return static_cast<std::int32_t>(level(y)) * units_per_step_; }

private:
    double height_;
    Lattice stored_;
    std::int32_t units_per_step_;
    double step_;
    double steps_per_metre_;
};

}  // namespace terrabake
