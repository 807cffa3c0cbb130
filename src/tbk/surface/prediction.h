// A point is predicted as a weighted sum of its stencil's points, in integers. The writer fits the weights to each
// chunk: a grid gets the parallelogram rule, and an adaptive mesh something near an equilateral triangle on the gate.
#pragma once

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

struct Predictor {
    std::array<std::int64_t, 2> plan{};    ///< For the offsets of the left and ahead points from the right one.
    std::array<std::int64_t, 2> turned{};  ///< For the same, turned a quarter about Y.
    std::array<std::int64_t, 3> height{};  ///< For the rises to the left, ahead and behind points.
};
using Predictors = std::array<Predictor, Stencil::shape_count>;

/// Coordinates are in two's complement, so that sums and differences wrap round.
struct CodedPoint {
    std::uint64_t plan = 0;  ///< X and Z in one word, so that one multiplication weights both.
    std::uint32_t y = 0;
    std::uint32_t height_miss = 0;  ///< The number that was coded for `y`.
};

/// x + 2^32 z, with x signed.
constexpr std::uint64_t pack_plan(std::uint32_t x, std::uint32_t z) {
    return (std::uint64_t{z} << 32) + static_cast<std::int32_t>(x);
}

constexpr std::uint32_t x_of(std::uint64_t plan) {
    return static_cast<std::uint32_t>(plan);
}

constexpr std::uint32_t z_of(std::uint64_t plan) {
    return static_cast<std::uint32_t>((plan + (1U << 31)) >> 32);
}

/// The step from the stencil's right point to the new one.
struct Prediction {
    std::uint32_t x;
    std::uint32_t y;
    std::uint32_t z;
    std::size_t plan_context;
    std::size_t height_context;
};

/// A stencil more than about 2^22 steps wide overflows, which spoils the guess but loses nothing.
inline Prediction predict(const Predictors& predictors, std::span<const CodedPoint> points, const Stencil& stencil) {
    // One less than Z where X is negative, which is near enough for a guess.
    const auto high = [](std::uint64_t plan) { return static_cast<std::uint32_t>(plan >> 32); };
    const auto whole = [](std::uint32_t sum) {
        return static_cast<std::uint32_t>(static_cast<std::int32_t>(sum + (1 << (weight_fraction_bits - 1))) >>
                                          weight_fraction_bits);
    };
    const auto magnitudes = [](std::uint64_t plan) { return plan ^ (plan >> 31 & 0x100000001) * 0xFFFFFFFF; };
    const auto scale = [](std::uint32_t size) { return static_cast<unsigned>(std::countl_zero(2 * size + 1) ^ 31); };

    const CodedPoint& left = points[stencil.left];
    const CodedPoint& right = points[stencil.right];
    const CodedPoint& ahead = points[stencil.ahead];
    const Predictor& weights = predictors[stencil.shape];
    const std::uint64_t to_left = left.plan - right.plan;
    const std::uint64_t to_ahead = ahead.plan - right.plan;
    const std::uint64_t straight = weights.plan[0] * to_left + weights.plan[1] * to_ahead;
    const std::uint64_t turned = weights.turned[0] * to_left + weights.turned[1] * to_ahead;
    const std::uint64_t size = magnitudes(to_left) + magnitudes(to_ahead);
    const auto rise = [&](std::size_t term, const CodedPoint& point) {
        return static_cast<std::uint32_t>(weights.height[term]) * (point.y - right.y);
    };
    return {
        whole(x_of(straight) + high(turned)), whole(rise(0, left) + rise(1, ahead) + rise(2, points[stencil.behind])),
        whole(high(straight) - x_of(turned)),
        (stencil.shape == Stencil::partial ? context::partial_plan : context::plan) + scale(x_of(size) + high(size)),
        context::height + scale(left.height_miss + right.height_miss)};
}

/// Calls `visit(weight)` in the order of the file.
void for_each_weight(auto& predictors, auto visit) {
    for (auto& predictor : predictors) {
        for (auto& weight : predictor.plan) visit(weight);
        for (auto& weight : predictor.turned) visit(weight);
        for (auto& weight : predictor.height) visit(weight);
    }
}

}  // namespace terrabake::tbk
