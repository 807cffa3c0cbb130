// A point is predicted as a weighted sum of its stencil's points, in integers. The writer fits the weights to each
// chunk: a grid gets the parallelogram rule, and an adaptive mesh something near an equilateral triangle on the gate.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "tbk/surface/contexts.h"
#include "tbk/surface/walk.h"

namespace terrabake::tbk {

inline constexpr unsigned shift_bits = 5;
inline constexpr unsigned weight_bits = 9;
inline constexpr unsigned weight_fraction_bits = 7;
inline constexpr std::int32_t weight_bias = 1 << (weight_bits - 1);

/// For the stencil's left, behind and ahead points.
using Weights = std::array<std::int32_t, 3>;

struct Predictor {
    Weights plan{};
    Weights turned{};  ///< For the same offsets, turned a quarter about Y.
    Weights height{};
};
using Predictors = std::array<Predictor, Stencil::shape_count>;

/// Two's complement, so that sums and differences wrap round.
struct CodedPoint {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t z = 0;
    std::uint32_t height_miss = 0;  ///< The number that was coded for `y`.
};

/// The stencil's points as seen from its right one.
struct Offsets {
    using Axis = std::array<std::int64_t, 3>;

    Offsets(std::span<const CodedPoint> points, const Stencil& stencil) {
        const auto along = [&](std::uint32_t CodedPoint::*axis) {
            const auto to = [&](Point point) {
                return static_cast<std::int32_t>(points[point].*axis - points[stencil.right].*axis);
            };
            return Axis{to(stencil.left), to(stencil.behind), to(stencil.ahead)};
        };
        x = along(&CodedPoint::x);
        y = along(&CodedPoint::y);
        z = along(&CodedPoint::z);
    }

    std::uint64_t plan_size() const {
        return std::abs(x[0]) + std::abs(x[1]) + std::abs(x[2]) + std::abs(z[0]) + std::abs(z[1]) + std::abs(z[2]);
    }

    Axis x;
    Axis y;
    Axis z;
};

struct Prediction {
    std::uint32_t x;
    std::uint32_t y;
    std::uint32_t z;
    std::size_t plan_context;
    std::size_t height_context;
};

inline Prediction predict(const Predictors& predictors, std::span<const CodedPoint> points, const Stencil& stencil) {
    const auto dot = [](const Weights& weights, const Offsets::Axis& axis) {
        return weights[0] * axis[0] + weights[1] * axis[1] + weights[2] * axis[2];
    };
    const auto whole = [](std::int64_t sum) {
        return static_cast<std::uint32_t>((sum + (1 << (weight_fraction_bits - 1))) >> weight_fraction_bits);
    };
    const auto scale = [](std::uint64_t size) {
        return std::min<std::size_t>(std::bit_width(2 * size + 1) - 1, context::scale_count - 1);
    };
    const Predictor& predictor = predictors[stencil.shape];
    const Offsets offsets(points, stencil);
    const CodedPoint& right = points[stencil.right];
    return {right.x + whole(dot(predictor.plan, offsets.x) + dot(predictor.turned, offsets.z)),
            right.y + whole(dot(predictor.height, offsets.y)),
            right.z + whole(dot(predictor.plan, offsets.z) - dot(predictor.turned, offsets.x)),
            (stencil.shape == Stencil::partial ? context::partial_plan : context::plan) + scale(offsets.plan_size()),
            context::height + scale(std::uint64_t{points[stencil.left].height_miss} + right.height_miss)};
}

/// Calls `visit(weight)` in the order of the file.
void for_each_weight(auto& predictors, auto visit) {
    for (auto& predictor : predictors) {
        for (auto* weights : {&predictor.plan, &predictor.turned, &predictor.height}) {
            for (auto& weight : *weights) visit(weight);
        }
    }
}

}  // namespace terrabake::tbk
