#include "mesh/adaptive/tolerance.h"

#include <cmath>
#include <cstdlib>

namespace terrabake::adaptive {
namespace {

// Unguarded, a long edge can thread between samples and miss a ridge by hundreds of times the bound.
constexpr float between_samples = 1.25F;

// A finer step leaves more collapses a height to choose, and costs a bit a vertex for each halving.
constexpr double steps_per_bound = 12;

constexpr int rows_in_a_glance = 12;

// Calls visit(t, height, x, z) wherever the edge crosses a line between two neighbouring samples: how far along the
// edge it is, the height on that line, and the nearer sample's offset from `from`.
template <class Visit>
void for_each_crossing(const Samples& samples, const Point& from, const Point& to, Visit visit) {
    const int dx = to.x - from.x;
    const int dz = to.z - from.z;
    if (dx == 0 || dz == 0 || std::abs(dx) == std::abs(dz)) return;
    const float* start = samples.address(from.x, from.z);
    const auto cross_lines = [&](int lines, std::ptrdiff_t to_next_line, int drift, std::ptrdiff_t along_line) {
        const float per_line = 1 / static_cast<float>(lines);
        for (int line = 1; line < lines; ++line) {
            const float t = static_cast<float>(line) * per_line;
            const float offset = t * static_cast<float>(drift);
            const int whole = std::min(static_cast<int>(offset), drift - 1);
            const float fraction = offset - static_cast<float>(whole);
            const float* before = start + line * to_next_line + whole * along_line;
            visit(t, before[0] + (before[along_line] - before[0]) * fraction,
                  fraction < 0.5F ? before : before + along_line);
        }
    };
    const std::ptrdiff_t step_x = dx > 0 ? 1 : -1;
    const std::ptrdiff_t step_z = dz > 0 ? samples.stride() : -samples.stride();
    cross_lines(std::abs(dx), step_x, std::abs(dz), step_z);
    cross_lines(std::abs(dz), step_z, std::abs(dx), step_x);
}

}  // namespace

Tolerance::Tolerance(const Land& land, double bound)
    : land_(&land),
      lattice_(land.field, land.height, bound / knob[1]),
      ground_{lattice_.nearest(land.water.range().low), lattice_.nearest(land.water.range().high)} {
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

std::optional<Point> Tolerance::missed_sample(const ScanTriangle& triangle) const {
    const auto& [a, b, c] = triangle.corners;
    // Most large triangles are far past the bound, and a few rows are enough to find a good vertex.
    const int row_step = (std::max({a.z, b.z, c.z}) - std::min({a.z, b.z, c.z})) / int(knob[2]);
    std::optional<Point> worst;
    if (row_step > 1) worst = worst_sample(land_->samples, triangle, 2 * check_bound_, row_step);
    if (!worst) worst = worst_sample(land_->samples, triangle, check_bound_, 1);
    if (worst) return on_ground(worst->x, worst->z);
    if (!land_->water.exists() || !keeps_water_level()) return std::nullopt;

    double worst_tilt = 0.6 * lattice_.step();
    land_->water.for_each_pin(a, b, c, [&](int x, int z, double weight_a, double weight_b, double weight_c) {
        const Point pin = on_ground(x, z);
        const auto& corners = triangle.corners;
        const double tilt =
            std::abs(weight_a * corners[0].y + weight_b * corners[1].y + weight_c * corners[2].y - pin.y);
        if (tilt > worst_tilt && std::max({weight_a, weight_b, weight_c}) < 1) {
            worst_tilt = tilt;
            worst = pin;
        }
    });
    return worst;
}

std::optional<Point> Tolerance::stray(const Point& from, const Point& to) const {
    const Samples& samples = land_->samples;
    float furthest = between_samples * check_bound_;
    const float* worst = nullptr;
    for_each_crossing(samples, from, to, [&](float t, float height, const float* nearest) {
        const float error = std::abs(from.y + (to.y - from.y) * t - height);
        if (error > furthest) {
            furthest = error;
            worst = nearest;
        }
    });
    if (worst == nullptr) return std::nullopt;
    const std::ptrdiff_t index = worst - samples.address(0, 0);
    return on_ground(static_cast<int>(index % samples.stride()), static_cast<int>(index / samples.stride()));
}

Interval Tolerance::first_heights(const Fan& fan, bool fixed) const {
    if (fixed) return {fan.centre.y, fan.centre.y};
    const float sample = land_->samples.at(fan.centre.x, fan.centre.z);
    Interval heights = ground_;
    heights.narrow(sample - fit_bound_, sample + fit_bound_);
    return heights;
}

std::optional<float> Tolerance::fit(const Fan& fan, bool fixed) const {
    return settle(fan, centre_heights(land_->samples, fan, fit_bound_, first_heights(fan, fixed)), std::nullopt);
}

FanCost Tolerance::cost(const Fan& fan, bool fixed) const {
    FanCost cost = fan_cost(land_->samples, fan, fit_bound_, first_heights(fan, fixed));
    if (fan.is_sector) return cost;
    const float error = (land_->samples.at(fan.centre.x, fan.centre.z) - fan.centre.y) / fit_bound_;
    const float square = error * error + 1e-6F;
    const float sixth = square * square * square;
    return {cost.heights, cost.cost + sixth * square, cost.slope - 8 * sixth * error, cost.curvature + 56 * sixth};
}

void Tolerance::narrow_by_spoke(const Point& centre, const Point& end, Interval& heights) const {
    const float reach = between_samples * fit_bound_;
    float low = heights.low - end.y;
    float high = heights.high - end.y;
    const float first_low = low;
    const float first_high = high;
    for_each_crossing(land_->samples, end, centre, [&](float t, float height, const float*) {
        const float lever = 1 / t;
        low = std::max(low, (height - end.y - reach) * lever);
        high = std::min(high, (height - end.y + reach) * lever);
    });
    if (low > first_low) heights.low = end.y + low;
    if (high < first_high) heights.high = end.y + high;
}

void Tolerance::narrow_by_water(const Fan& fan, Interval& heights) const {
    const double reach = 0.5 * lattice_.step();
    for (std::size_t i = 0; i < fan.triangles(); ++i) {
        const Point& b = fan.ring[i];
        const Point& c = fan.ring[i + 1];
        land_->water.for_each_pin(fan.centre, b, c, [&](int x, int z, double weight, double weight_b, double weight_c) {
            if (weight == 0) return;
            const double rest = on_ground(x, z).y - weight_b * b.y - weight_c * c.y;
            heights.narrow(static_cast<float>((rest - reach) / weight), static_cast<float>((rest + reach) / weight));
        });
    }
}

std::optional<float> Tolerance::settle(const Fan& fan, Interval heights, std::optional<float> wanted) const {
    const std::size_t first_spoke = fan.is_sector ? 1 : 0;
    for (std::size_t i = first_spoke; i < fan.triangles() && !heights.empty(); ++i) {
        narrow_by_spoke(fan.centre, fan.ring[i], heights);
    }
    if (!heights.empty() && land_->water.exists() && keeps_water_level()) {
        narrow_by_water(fan, heights);
        if (land_->water.covers(fan.centre)) wanted = land_->samples.at(fan.centre.x, fan.centre.z);
    }
    if (heights.empty()) return std::nullopt;
    float y = lattice_.nearest(std::clamp(wanted.value_or(heights.middle()), heights.low, heights.high));
    if (y < heights.low) y = lattice_.nearest(y + lattice_.step());
    if (y > heights.high) y = lattice_.nearest(y - lattice_.step());
    if (y < heights.low || y > heights.high) return std::nullopt;
    return y;
}

}  // namespace terrabake::adaptive
