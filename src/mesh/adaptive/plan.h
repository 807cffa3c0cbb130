// Shapes as seen from above, in metres rather than cells.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/vec2.hpp>

#include "mesh/adaptive/point.h"

namespace terrabake::adaptive {

class Plan {
public:
    /// The squared sides of a cell become whole weights, so that `in_circle` is exact.
    Plan(double cell_width, double cell_depth)
        : weight_x_(weight(cell_width / cell_depth)),
          weight_z_(weight(cell_depth / cell_width)),
          sliver_factor_(sliver_area / std::sqrt(static_cast<double>(weight_x_ * weight_z_))) {}

    /// In units of which the longer side of a cell, squared, has `cell_squared`.
    std::int64_t distance_squared(const Point& a, const Point& b) const {
        const std::int64_t dx = b.x - a.x;
        const std::int64_t dz = b.z - a.z;
        return weight_x_ * dx * dx + weight_z_ * dz * dz;
    }

    bool is_sliver(const Point& a, const Point& b, const Point& c) const {
        const std::int64_t longest = std::max({distance_squared(a, b), distance_squared(b, c), distance_squared(c, a)});
        return doubled_area(a, b, c) < sliver_factor_ * static_cast<double>(longest);
    }

    /// Whether `p` lies strictly inside the circle through a triangle's corners.
    bool in_circle(const Point& a, const Point& b, const Point& c, const Point& p) const {
        const auto term = [&](const Point& lifted, const Point& from, const Point& to) {
            return static_cast<__int128_t>(distance_squared(p, lifted)) * doubled_area(p, from, to);
        };
        return term(a, b, c) + term(b, c, a) + term(c, a, b) > 0;
    }

    /// In cells.
    glm::dvec2 circumcentre(const Point& a, const Point& b, const Point& c) const {
        const auto to_b = static_cast<double>(distance_squared(a, b));
        const auto to_c = static_cast<double>(distance_squared(a, c));
        const double divisor = 2.0 * doubled_area(a, b, c);
        return {a.x + (to_b * (c.z - a.z) - to_c * (b.z - a.z)) / (divisor * static_cast<double>(weight_x_)),
                a.z + (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / (divisor * static_cast<double>(weight_z_))};
    }

    static constexpr std::int64_t cell_squared = 1 << 16;

private:
    /// Doubled area over the longest side squared. At this value every angle is over 5 degrees.
    static constexpr double sliver_area = 0.09;

    static std::int64_t weight(double ratio) {
        return std::llround(std::clamp<double>(ratio * ratio * cell_squared, 1, cell_squared));
    }

    std::int64_t weight_x_;
    std::int64_t weight_z_;
    double sliver_factor_;
};

}  // namespace terrabake::adaptive
