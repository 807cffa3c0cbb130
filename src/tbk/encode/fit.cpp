#include "tbk/encode/fit.h"

#include <algorithm>
#include <cmath>

namespace terrabake::tbk {
namespace {

constexpr std::size_t samples_wanted = 2000;

template <std::size_t unknowns>
class LeastSquares {
public:
    /// The last term is the value that the weighted others should give.
    void add(const std::array<std::int64_t, unknowns + 1>& terms, double importance) {
        std::array<double, unknowns + 1> row;
        std::copy(terms.begin(), terms.end(), row.begin());
        for (std::size_t i = 0; i < unknowns; ++i) {
            for (std::size_t j = 0; j <= unknowns; ++j) normal_[i][j] += importance * row[i] * row[j];
        }
    }

    std::array<std::int64_t, unknowns> solve() const {
        // On a grid the terms depend on one another. A little ridge picks the smallest of the exact answers.
        auto rows = normal_;
        for (std::size_t i = 0; i < unknowns; ++i) rows[i][i] += 1e-5 * rows[i][i] + 1e-9;
        for (std::size_t pivot = 0; pivot < unknowns; ++pivot) {
            for (std::size_t i = 0; i < unknowns; ++i) {
                const double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
                for (std::size_t j = 0; j <= unknowns; ++j) rows[i][j] -= factor * rows[pivot][j];
            }
        }
        std::array<std::int64_t, unknowns> weights;
        for (std::size_t i = 0; i < unknowns; ++i) {
            const double weight = std::round(rows[i][unknowns] / rows[i][i] * (1 << weight_fraction_bits));
            weights[i] = static_cast<std::int64_t>(std::clamp<double>(weight, -weight_bias, weight_bias - 1));
        }
        return weights;
    }

private:
    std::array<std::array<double, unknowns + 1>, unknowns> normal_{};
};

std::int64_t length(const std::array<std::int64_t, 4>& offsets) {
    return std::abs(offsets[0]) + std::abs(offsets[1]) + std::abs(offsets[2]);
}

}  // namespace

Predictors fit_predictors(std::span<const CodedPoint> points, std::span<const Stencil> stencils) {
    std::array<LeastSquares<4>, Stencil::shape_count> plan;
    std::array<LeastSquares<3>, Stencil::shape_count> height;
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / samples_wanted) {
        const Stencil& stencil = stencils[i];
        const auto offsets = [&](auto coordinate) {
            const auto to = [&](std::size_t point) -> std::int64_t {
                return static_cast<std::int32_t>(coordinate(points[point]) - coordinate(points[stencil.right]));
            };
            return std::array{to(stencil.left), to(stencil.ahead), to(stencil.behind), to(i)};
        };
        const auto x = offsets([](const CodedPoint& point) { return x_of(point.plan); });
        const auto y = offsets([](const CodedPoint& point) { return point.y; });
        const auto z = offsets([](const CodedPoint& point) { return z_of(point.plan); });
        // A miss costs bits by its ratio to the local scale, so large triangles must not outvote small ones.
        const auto size = static_cast<double>(1 + length(x) + length(z));
        const double plan_importance = 1 / (size * size);
        plan[stencil.shape].add({x[0], x[1], z[0], z[1], x[3]}, plan_importance);
        plan[stencil.shape].add({z[0], z[1], -x[0], -x[1], z[3]}, plan_importance);
        height[stencil.shape].add(y, 1 / static_cast<double>(1 + length(y) + std::abs(y[3])));
    }
    Predictors predictors;
    for (std::size_t shape = 0; shape < predictors.size(); ++shape) {
        const std::array<std::int64_t, 4> weights = plan[shape].solve();
        predictors[shape] = {{weights[0], weights[1]}, {weights[2], weights[3]}, height[shape].solve()};
    }
    return predictors;
}

}  // namespace terrabake::tbk
