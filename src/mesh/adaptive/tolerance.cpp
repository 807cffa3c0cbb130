#include "mesh/adaptive/tolerance.h"

#include <cmath>

#include "mesh/adaptive/crossings.h"

namespace terrabake::adaptive {
namespace {

// Unguarded, a long edge can thread between samples and miss a ridge by hundreds of times the bound.
constexpr float between_samples = 1.25F;

// A finer step leaves more collapses a height to choose, and costs a bit a vertex for each halving.
constexpr double steps_per_bound = 16;

}  // namespace

Tolerance::Tolerance(const Input& input, double bound) : Tolerance(input, bound, bound / steps_per_bound) {}

Tolerance Tolerance::one_step(const Input& input) {
    const double step = HeightLattice(input.field, input.height, 0).height() / 65536;
    return {input, step, step};
}

Tolerance::Tolerance(const Input& input, double bound, double largest_step)
    : input_(&input),
      lattice_(input.field, input.height, largest_step),
      ground_{lattice_.nearest(input.water.range().low), lattice_.nearest(input.water.range().high)} {
    lattice_.require_room(ground_.low, ground_.high);
    set_bound(std::max(bound, lattice_.least_bound()));
}

Tolerance Tolerance::loosened(double bound) const {
    Tolerance result = *this;
    result.set_bound(bound);
    return result;
}

// The scans are in single precision, so they keep a few roundings clear of the bound. A fit keeps further clear, so
// that a check never finds fault with it.
void Tolerance::set_bound(double bound) {
    const double rounding = std::max<double>({-ground_.low, ground_.high, bound}) * 0x1p-21;
    bound_ = bound;
    check_bound_ = static_cast<float>(std::max(bound - rounding, bound / 2));
    fit_bound_ = static_cast<float>(std::max(bound - 1.5 * rounding, bound / 4));
}

// Under a bound this loose, a shore would take most of the triangles.
bool Tolerance::keeps_water_level() const {
    return bound_ < lattice_.height() / 16;
}

Place Tolerance::missed_sample(const ScanTriangle& triangle) const {
    const Place worst = worst_sample(input_->samples, triangle, check_bound_);
    return worst.found() ? worst : missed_pin(triangle.corners);
}

Place Tolerance::missed_pin(const std::array<Point, 3>& corners) const {
    const auto& [a, b, c] = corners;
    Place worst;
    if (!input_->water.reaches(Box::of(a).with(b).with(c)) || !keeps_water_level()) return worst;
    double worst_tilt = 0.6 * lattice_.step();
    input_->water.for_each_pin(a, b, c, [&](int x, int z, double weight_a, double weight_b, double weight_c) {
        const Point pin = on_ground(x, z);
        const double tilt =
            std::abs(weight_a * corners[0].y + weight_b * corners[1].y + weight_c * corners[2].y - pin.y);
        if (tilt > worst_tilt && std::max({weight_a, weight_b, weight_c}) < 1) {
            worst_tilt = tilt;
            worst = {x, z};
        }
    });
    return worst;
}

// On rough ground the worst sample is an outlier, which a vertex somewhat short of it serves better. On smooth ground
// a vertex slightly beyond it makes up for the chords that fall short.
Point Tolerance::first_guess(const Place& missed, const std::array<Point, 3>& corners) const {
    const Samples& samples = input_->samples;
    const Point p{missed.x, missed.z, samples.at(missed.x, missed.z)};
    if (input_->water.covers(p) || !samples.inside_rim({p.x - 1, p.z - 1, 0}) ||
        !samples.inside_rim({p.x + 1, p.z + 1, 0})) {
        return on_ground(p.x, p.z);
    }
    const float towards_triangle = std::copysign(1.0F, Miss(corners, p).error);
    const auto rise_at = [&](int r) {
        return (samples.at(p.x - r, p.z) + samples.at(p.x + r, p.z) + samples.at(p.x, p.z - r) +
                samples.at(p.x, p.z + r)) /
                   4 -
               p.y;
    };
    // On a parabola the two rises cancel.
    const float roughness = towards_triangle * (rise_at(1) - rise_at(2) / 4);
    const float spare = std::max(0.0F, fit_bound_ - static_cast<float>(lattice_.step()));
    const float shift = std::clamp(1.8F * roughness, 0.0F, 0.68F * spare) - 0.08F * spare;
    return {p.x, p.z, lattice_.nearest(std::clamp(p.y + towards_triangle * shift, ground_.low, ground_.high))};
}

std::array<Point, 2> Tolerance::beside_worst_crossing(const Point& from, const Point& to) const {
    const Samples& samples = input_->samples;
    float furthest = -1;
    std::array<const float*, 2> beside{};
    for_each_crossing(samples, from, to, [&](const Crossing& crossing) {
        const float error = crossing.error(from.y, to.y);
        if (error <= furthest) return;
        furthest = error;
        beside = {crossing.before, crossing.after};
        if (crossing.fraction > 0.5F) std::swap(beside[0], beside[1]);
    });
    const auto ground_at = [&](const float* sample) {
        const std::ptrdiff_t index = sample - samples.address(0, 0);
        return on_ground(static_cast<int>(index % samples.stride()), static_cast<int>(index / samples.stride()));
    };
    return {ground_at(beside[0]), ground_at(beside[1])};
}

unsigned Tolerance::straying_sides(const std::array<Point, 3>& corners, unsigned sides) const {
    const std::array<float, 4> heights{corners[0].y, corners[1].y, corners[2].y, corners[0].y};
    const auto side = [&](int i) { return Edge{corners[i], corners[(i + 1) % 3], (sides >> i & 1) != 0}; };
    unsigned straying = 0;
    for_each_crossing(input_->samples, 3, side, [&](int i, const Crossing& crossing) {
        straying |= static_cast<unsigned>(crossing.error(heights[i], heights[i + 1]) > between_samples * check_bound_)
                    << i;
    });
    return straying;
}

Interval Tolerance::first_heights(const Point& centre) const {
    const float sample = input_->samples.at(centre.x, centre.z);
    Interval heights = ground_;
    heights.narrow(sample - fit_bound_, sample + fit_bound_);
    return heights;
}

std::optional<float> Tolerance::fit(const Fan& fan, Interval heights) const {
    heights = centre_heights(input_->samples, fan, fit_bound_, heights).heights;
    return heights.empty() ? std::nullopt : settle(fan, heights, heights.middle());
}

std::optional<float> Tolerance::confirm(const Fan& fan, Interval heights, int row_step) const {
    if (row_step > 1) heights = centre_heights(input_->samples, fan, fit_bound_, heights).heights;
    return heights.empty() ? std::nullopt : settle(fan, heights, fan.centre.y);
}

FanCost Tolerance::cost(const Fan& fan, const CostRule& rule) const {
    const FanCost cost = fan_cost(input_->samples, fan, fit_bound_, first_heights(fan.centre), rule);
    const float error = (input_->samples.at(fan.centre.x, fan.centre.z) - fan.centre.y) / fit_bound_;
    const float square = error * error + 1e-6F;
    if (rule.power == Power::second)
        return {cost.heights, cost.cost + square, cost.slope - 2 * error, cost.curvature + 2, cost.pull};
    const float sixth = square * square * square;
    return {cost.heights, cost.cost + sixth * square, cost.slope - 8 * sixth * error, cost.curvature + 56 * sixth,
            cost.pull};
}

void Tolerance::narrow_by_rim(const Point& centre, const Point& end, Interval& heights) const {
    const int length = std::abs(centre.x - end.x) + std::abs(centre.z - end.z);
    for (int step = 1; step < length; ++step) {
        const float lever = static_cast<float>(length) / static_cast<float>(step);
        const float rise =
            input_->samples.at(end.x + (centre.x - end.x) / length * step, end.z + (centre.z - end.z) / length * step) -
            end.y;
        heights.narrow(end.y + (rise - fit_bound_) * lever, end.y + (rise + fit_bound_) * lever);
    }
}

inline void Tolerance::narrow_by_spokes(const Fan& fan, Interval& heights) const {
    const float reach = between_samples * fit_bound_;
    const auto spoke = [&](int i) { return Edge{fan.ring[i], fan.centre}; };
    for_each_crossing(input_->samples, fan.ring.edges(), spoke, [&](int i, const Crossing& crossing) {
        const float end_y = fan.ring.heights()[i];
        const float lever = crossing.length / crossing.steps;
        const float rise = crossing.height() - end_y;
        heights.narrow(end_y + (rise - reach) * lever, end_y + (rise + reach) * lever);
    });
}

void Tolerance::narrow_by_water(const Fan& fan, Interval& heights) const {
    const double reach = 0.5 * lattice_.step();
    for (int i = 0; i < fan.ring.edges(); ++i) {
        const Point b = fan.ring[i];
        const Point c = fan.ring[i + 1];
        input_->water.for_each_pin(fan.centre, b, c,
                                   [&](int x, int z, double weight, double weight_b, double weight_c) {
                                       if (weight == 0) return;
                                       const double rest = on_ground(x, z).y - weight_b * b.y - weight_c * c.y;
                                       heights.narrow(static_cast<float>((rest - reach) / weight),
                                                      static_cast<float>((rest + reach) / weight));
                                   });
    }
}

std::optional<float> Tolerance::settle(const Fan& fan, Interval heights, float wanted) const {
    if (!fan.ring.closed()) narrow_by_rim(fan.centre, fan.ring[0], heights);
    narrow_by_spokes(fan, heights);
    if (!heights.empty() && input_->water.reaches(fan.ring.box().with(fan.centre)) && keeps_water_level()) {
        narrow_by_water(fan, heights);
        if (input_->water.covers(fan.centre)) wanted = input_->samples.at(fan.centre.x, fan.centre.z);
    }
    if (heights.empty()) return std::nullopt;
    float y = lattice_.nearest(std::clamp(wanted, heights.low, heights.high));
    if (y < heights.low) y = lattice_.nearest(y + lattice_.step());
    if (y > heights.high) y = lattice_.nearest(y - lattice_.step());
    if (y < heights.low || y > heights.high) return std::nullopt;
    return y;
}

}  // namespace terrabake::adaptive
