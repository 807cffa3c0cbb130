// Everything that the surface must satisfy: the bound at the samples, a looser one between them, level water, and
// heights from the stored lattice.
#pragma once

#include <array>
#include <optional>

#include "core/heightfield.h"
#include "mesh/adaptive/fan_scan.h"
#include "mesh/adaptive/level_water.h"
#include "mesh/adaptive/plan.h"
#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"
#include "mesh/adaptive/triangle_scan.h"
#include "mesh/height_lattice.h"

namespace terrabake::adaptive {

/// What is known of a field whatever the bound.
struct Input {
    Input(const Heightfield& source, double terrain_height)
        : field(source),
          height(terrain_height),
          samples(source),
          plan(source.cell_width(), source.cell_depth()),
          water(samples) {}

    const Heightfield& field;
    double height;
    Samples samples;
    Plan plan;
    LevelWater water;
};

class Tolerance {
public:
    /// A bound under the least that can be promised is raised to that.
    Tolerance(const Input& input, double bound);

    /// Exact for practical purposes: within one step of a 16-bit lattice.
    static Tolerance one_step(const Input& input);

    /// The same lattice under another bound, so that a mesh made under this one stays valid.
    Tolerance loosened(double bound) const;

    const Input& input() const { return *input_; }
    const HeightLattice& lattice() const { return lattice_; }
    double bound() const { return bound_; }
    bool keeps_water_level() const;

    /// The sample's own height, on the lattice.
    Point on_ground(int x, int z) const { return {x, z, lattice_.nearest(input_->samples.at(x, z))}; }

    /// A sample under the triangle that is past the bound, or a pin that it misses.
    Place missed_sample(const ScanTriangle& triangle) const;

    Place missed_pin(const std::array<Point, 3>& corners) const;

    /// A vertex for a sample that a triangle has missed.
    Point first_guess(const Place& missed, const std::array<Point, 3>& corners) const;

    /// Which of a triangle's `sides` stray too far from the ground between samples. Bit i is the side from corner i.
    unsigned straying_sides(const std::array<Point, 3>& corners, unsigned sides) const;

    /// The two samples between which such a side strays furthest, the nearer first.
    std::array<Point, 2> beside_worst_crossing(const Point& from, const Point& to) const;

    /// Those that a vertex's own sample leaves it.
    Interval first_heights(const Point& centre) const;

    /// A height among `heights` at which the fan's centre satisfies everything.
    std::optional<float> fit(const Fan& fan, Interval heights) const;

    /// The cost of a fan on every `row_step`th row, over the heights that keep those rows within the bound.
    FanCost cost(const Fan& fan, const CostRule& rule) const;

    /// The height nearest to the centre's own, among `heights` from `cost`, that satisfies everything.
    std::optional<float> confirm(const Fan& fan, Interval heights, int row_step) const;

    /// The height nearest to `wanted` that satisfies the rest, among `heights` that keep the samples of
    /// `centre_heights`.
    std::optional<float> settle(const Fan& fan, Interval heights, float wanted) const;

    /// What an edit has to keep the samples within.
    float fit_bound() const { return fit_bound_; }
    const Interval& ground() const { return ground_; }

private:
    Tolerance(const Input& input, double bound, double largest_step);

    void set_bound(double bound);
    void narrow_by_rim(const Point& centre, const Point& end, Interval& heights) const;
    void narrow_by_spokes(const Fan& fan, Interval& heights) const;
    void narrow_by_water(const Fan& fan, Interval& heights) const;

    const Input* input_;
    HeightLattice lattice_;
    Interval ground_;
    double bound_ = 0;
    float check_bound_ = 0;
    float fit_bound_ = 0;
};

}  // namespace terrabake::adaptive
