// A point is predicted as a weighted sum of its stencil's points, in integers. The writer fits the weights to each
// chunk: a grid gets the parallelogram rule, and an adaptive mesh something near an equilateral triangle on the gate.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "tbk/surface/contexts.h"
#include "tbk/surface/walk.h"

namespace terrabake::tbk {

inline constexpr unsigned shift_bits = 5;
inline constexpr unsigned weight_bits = 9;
inline constexpr unsigned weight_fraction_bits = 7;
inline constexpr std::int32_t weight_bias = 1 << (weight_bits - 1);

/// For the stencil's left, behind and ahead points.
using Weights = std::array<std::int64_t, 3>;

struct Predictor {
    Weights plan{};
    Weights turned{};  ///< For the same offsets, turned a quarter about Y.
    Weights height{};
};
using Predictors = std::array<Predictor, Stencil::shape_count>;

/// Coordinates are in two's complement, so that sums and differences wrap round.
struct CodedPoint {
    std::uint64_t plan = 0;  ///< X and Z in one word, so that one multiplication weights both.
    std::uint32_t y = 0;
    std::uint32_t height_miss = 0;  ///< The number that was coded for `y`.
};

/// x + 2^32 z, with x signed. Weighted sums of these unpack to the same sums of X and of Z.
constexpr std::uint64_t pack_plan(std::uint32_t x, std::uint32_t z) {
    return (std::uint64_t{z} << 32) + static_cast<std::int32_t>(x);
}

constexpr std::uint32_t x_of(std::uint64_t plan) {
    return static_cast<std::uint32_t>(plan);
}

constexpr std::uint32_t z_of(std::uint64_t plan) {
    return static_cast<std::uint32_t>((plan + (1U << 31)) >> 32);
}

struct Prediction {
    std::uint32_t x;
    std::uint32_t y;
    std::uint32_t z;
    std::size_t plan_context;
    std::size_t height_context;
};

/// A stencil more than about 2^22 steps wide overflows, which spoils the guess but loses nothing.
inline Prediction predict(const Predictors& predictors, std::span<const CodedPoint> points, const Stencil& stencil) {
    const auto dot = [](const Weights& weights, const auto& offsets) -> std::uint64_t {
        return weights[0] * offsets[0] + weights[1] * offsets[1] + weights[2] * offsets[2];
    };
    const auto whole = [](std::uint32_t sum) {
        return static_cast<std::int32_t>(sum + (1 << (weight_fraction_bits - 1))) >> weight_fraction_bits;
    };
    const auto scale = [](std::uint32_t size) { return static_cast<unsigned>(std::countl_zero(2 * size + 1) ^ 31); };

    const CodedPoint& left = points[stencil.left];
    const CodedPoint& right = points[stencil.right];
    const CodedPoint& behind = points[stencil.behind];
    const CodedPoint& ahead = points[stencil.ahead];
    const Predictor& predictor = predictors[stencil.shape];
    const std::array<std::uint64_t, 3> rises{left.y - right.y, behind.y - right.y, ahead.y - right.y};
    const std::array offsets{left.plan - right.plan, behind.plan - right.plan, ahead.plan - right.plan};
    const std::uint64_t straight = dot(predictor.plan, offsets);
    const std::uint64_t turned = dot(predictor.turned, offsets);
    const auto length = [](std::uint64_t offset) {
        return std::min(x_of(offset), 0 - x_of(offset)) + std::min(z_of(offset), 0 - z_of(offset));
    };
    return {x_of(right.plan) + whole(x_of(straight) + z_of(turned)),
            right.y + whole(x_of(dot(predictor.height, rises))),
            z_of(right.plan) + whole(z_of(straight) - x_of(turned)),
            (stencil.shape == Stencil::partial ? context::partial_plan : context::plan) + scale(length(offsets[0]) + length(offsets[2])),
            context::height + scale(left.height_miss + right.height_miss)};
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
