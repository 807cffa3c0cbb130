#include "mesh/adaptive/triangle_scan.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "mesh/adaptive/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/adaptive/triangle_scan.cpp"
#include <hwy/foreach_target.h>

#include "mesh/adaptive/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {
namespace {

HWY_INLINE Walk walk_of(const ScanTriangle& triangle) {
    const Point& a = triangle.corners[0];
    const Point& b = triangle.corners[1];
    const Point& c = triangle.corners[2];
    const int top = std::min(a.z, std::min(b.z, c.z));
    const int bottom = std::max(a.z, std::max(b.z, c.z));
    const int middle = a.z + b.z + c.z - top - bottom;
    // The first and last rows hold nothing but a corner, unless an edge lies along them.
    const Point origin{std::min(a.x, std::min(b.x, c.x)), std::min(top + 1, middle), 0};
    const auto edge = [&](const Point& from, const Point& to, bool open) {
        return EdgeFunction{doubled_area(from, to, origin), from.z - to.z, to.x - from.x, open ? 0 : -1};
    };
    const std::int32_t area = doubled_area(a, b, c);
    const float per_area = 1 / static_cast<float>(area);
    return {origin.x,
            origin.z,
            std::max(a.x, std::max(b.x, c.x)) - origin.x,
            std::max(bottom - 1, middle) - origin.z,
            edge(b, c, triangle.open_edges[1]),
            edge(c, a, triangle.open_edges[2]),
            edge(a, b, triangle.open_edges[0]),
            area,
            per_area,
            a.y,
            (b.y - a.y) * per_area,
            (c.y - a.y) * per_area};
}

HWY_INLINE Lanes off_corners(const Walk& walk, Ints a, Ints b, Ints c) {
    return greater(ints(walk.area), hn::Max(a, hn::Max(b, c)));
}

}  // namespace

Place worst_sample(const Samples& samples, const ScanTriangle& triangle, float bound, int row_step) {
    // Favouring the inside stops a sawtooth from being peeled off one sample at a time.
    constexpr float inside_bonus = 0.5F;
    const Walk walk = walk_of(triangle);
    float best_score = 0;
    std::uint32_t best_place = 0;
    for (int column = 0; column <= walk.last_column; column += lane_count()) {
        Floats scores = floats(0);
        Ints rows = ints(0);
        walk.strip(
            samples, column, row_step, [&](int row, Floats residual, Lanes inside, Ints a, Ints b, Ints c) HWY_ATTR {
                const Floats error = hn::Abs(residual);
                const Floats depth =
                    hn::Mul(to_floats(hn::Min(a, hn::Min(b, c))), floats(walk.per_area * inside_bonus));
                const Floats score = hn::Mul(error, hn::Add(depth, floats(1)));
                const Lanes missed = hn::And(hn::And(inside, off_corners(walk, a, b, c)), hn::Gt(error, floats(bound)));
                const Lanes better = hn::And(missed, hn::Gt(score, scores));
                scores = hn::IfThenElse(better, score, scores);
                rows = hn::IfThenElse(hn::RebindMask(IntTag(), better), ints(row), rows);
            });
        if (hn::AllFalse(FloatTag(), hn::Gt(scores, floats(best_score)))) continue;
        // A tie goes to the leftmost sample, and then to the uppermost.
        best_score = largest_of(scores);
        const auto lane = static_cast<int>(hn::FindFirstTrue(FloatTag(), hn::Eq(scores, floats(best_score))));
        std::int32_t lane_rows[widest_vector];
        hn::StoreU(rows, IntTag(), lane_rows);
        best_place = static_cast<std::uint32_t>(lane_rows[lane]) << 16 | (column + lane);
    }
    if (best_score == 0) return {};
    return {walk.left + static_cast<int>(best_place & 0xFFFF), walk.top + static_cast<int>(best_place >> 16)};
}

std::optional<float> split_cost(const Samples& samples, const std::array<Point, 4>& corners, float bound, int row_step,
                                Power power) {
    const auto& [p, q, r, s] = corners;
    // Whole numbers add up the same in any order.
    const float scale = 0x1p30F / static_cast<float>(doubled_area(p, q, r) + doubled_area(p, r, s));
    const float per_bound = 1 / bound;
    Ints costs = ints(0);
    for (const ScanTriangle& triangle :
         {ScanTriangle{{p, q, r}, {true, true, false}}, ScanTriangle{{p, r, s}, {true, true, true}}}) {
        const Walk walk = walk_of(triangle);
        Floats largest = floats(0);
        for (int column = 0; column <= walk.last_column; column += lane_count()) {
            walk.strip(samples, column, row_step, [&](int, Floats residual, Lanes inside, Ints, Ints, Ints) HWY_ATTR {
                const Floats error = hn::IfThenElseZero(inside, hn::Abs(residual));
                largest = hn::Max(largest, error);
                // The least keeps the powers of tiny errors out of the slow subnormal range.
                const Floats share = hn::Clamp(hn::Mul(error, floats(per_bound)), floats(0x1p-15F), floats(1));
                const Floats square = hn::Mul(share, share);
                const Floats fourth = hn::Mul(square, square);
                const Floats cost = hn::Mul(power == Power::second ? square : hn::Mul(fourth, fourth), floats(scale));
                costs = hn::Add(costs, hn::ConvertTo(IntTag(), cost));
            });
        }
        if (!hn::AllFalse(FloatTag(), hn::Gt(largest, floats(bound)))) return std::nullopt;
    }
    return static_cast<float>(hn::GetLane(hn::SumOfLanes(IntTag(), costs))) / scale;
}

ErrorSums measure_errors(const Samples& samples, std::span<const ScanTriangle> triangles) {
    Floats largest = floats(0);
    // A sum for each column modulo the widest vector, so that the order of additions does not depend on the width.
    float sums[widest_vector] = {};
    for (const ScanTriangle& triangle : triangles) {
        const Walk walk = walk_of(triangle);
        for (int column = 0; column <= walk.last_column; column += lane_count()) {
            Floats squares = floats(0);
            walk.strip(samples, column, 1, [&](int, Floats residual, Lanes inside, Ints a, Ints b, Ints c) HWY_ATTR {
                const Floats error = hn::IfThenElseZero(hn::And(inside, off_corners(walk, a, b, c)), hn::Abs(residual));
                largest = hn::Max(largest, error);
                squares = hn::Add(squares, hn::Mul(error, error));
            });
            float* sum = sums + column % widest_vector;
            hn::StoreU(hn::Add(hn::LoadU(FloatTag(), sum), squares), FloatTag(), sum);
        }
    }
    return {largest_of(largest), std::accumulate(std::begin(sums), std::end(sums), 0.0)};
}

}  // namespace terrabake::adaptive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrabake::adaptive {

Place worst_sample(const Samples& samples, const ScanTriangle& triangle, float bound, int row_step) {
    return TERRABAKE_DISPATCH(worst_sample)(samples, triangle, bound, row_step);
}

std::optional<float> split_cost(const Samples& samples, const std::array<Point, 4>& corners, float bound, int row_step,
                                Power power) {
    return TERRABAKE_DISPATCH(split_cost)(samples, corners, bound, row_step, power);
}

ErrorSums measure_errors(const Samples& samples, std::span<const ScanTriangle> triangles) {
    return TERRABAKE_DISPATCH(measure_errors)(samples, triangles);
}

}  // namespace terrabake::adaptive
#endif
