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
          sliver_area_x_(sliver_area_for(cell_width / cell_depth)),
          sliver_area_z_(sliver_area_for(cell_depth / cell_width)) {}

    /// In units of which the longer side of a cell, squared, has `cell_squared`.
    std::int64_t distance_squared(const Point& a, const Point& b) const {
        const std::int64_t dx = b.x - a.x;
        const std::int64_t dz = b.z - a.z;
        return weight_x_ * dx * dx + weight_z_ * dz * dz;
    }

    /// A side of dx by dz cells makes a sliver of a triangle whose doubled area is under dx^2 times the first of these
    /// plus dz^2 times the second.
    float sliver_area_x() const { return sliver_area_x_; }
    float sliver_area_z() const { return sliver_area_z_; }

    bool is_sliver(const Point& a, const Point& b, const Point& c) const {
        const auto least_area = [this](const Point& from, const Point& to) {
            const auto dx = static_cast<float>(to.x - from.x);
            const auto dz = static_cast<float>(to.z - from.z);
            return dx * dx * sliver_area_x_ + dz * dz * sliver_area_z_;
        };
        return static_cast<float>(doubled_area(a, b, c)) <
               std::max({least_area(a, b), least_area(b, c), least_area(c, a)});
    }

    /// A corner's steps from a point, and its squared distance.
    struct Lifted {
        std::int32_t x;
        std::int32_t z;
        std::int64_t height;
    };

    Lifted lifted(const Point& corner, const Point& p) const {
        return {corner.x - p.x, corner.z - p.z, distance_squared(p, corner)};
    }

    /// Whether that point lies strictly inside the circle through a triangle's corners.
    static bool in_circle(const Lifted& a, const Lifted& b, const Lifted& c) {
        const std::int64_t area_a = b.x * c.z - b.z * c.x;
        const std::int64_t area_b = c.x * a.z - c.z * a.x;
        const std::int64_t area_c = a.x * b.z - a.z * b.x;
        const auto sum = [&]<class Number>(Number) {
            return static_cast<Number>(a.height) * static_cast<Number>(area_a) +
                   static_cast<Number>(b.height) * static_cast<Number>(area_b) +
                   static_cast<Number>(c.height) * static_cast<Number>(area_c);
        };
        // The sum may need more than 64 bits. Where it does its estimate has the right sign, and elsewhere it is exact.
        if ((a.height | b.height | c.height) >> 32 != 0) [[unlikely]] {
            if (const double estimate = sum(0.0); std::abs(estimate) > 0x1p62) return estimate > 0;
        }
        return static_cast<std::int64_t>(sum(std::uint64_t{})) > 0;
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

    // That leaves room to take cells within 1% of square as square, which is quicker.
    static float sliver_area_for(double ratio) {
        return static_cast<float>(std::max(ratio, 1 / ratio) < 1.01 ? sliver_area : sliver_area * ratio);
    }

    static std::int64_t weight(double ratio) {
        return std::llround(std::clamp<double>(ratio * ratio * cell_squared, 1, cell_squared));
    }

    std::int64_t weight_x_;
    std::int64_t weight_z_;
    float sliver_area_x_;
    float sliver_area_z_;
};

}  // namespace terrabake::adaptive
