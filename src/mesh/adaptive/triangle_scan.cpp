#include "mesh/adaptive/triangle_scan.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "mesh/adaptive/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/adaptive/triangle_scan.cpp"
#include <hwy/foreach_target.h>

#include "mesh/adaptive/triangle_walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {
namespace {

// The first and last rows and columns hold nothing but a corner, unless an edge lies along them.
HWY_INLINE Box box_without_corners(const ScanTriangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const Box all = Box::of(a).with(b).with(c);
    const Point middle{a.x + b.x + c.x - all.left - all.right, a.z + b.z + c.z - all.top - all.bottom};
    return Box{all.left + 1, all.top + 1, all.right - 1, all.bottom - 1}.with(middle);
}

HWY_INLINE Walk walk_of(const ScanTriangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const Box box = box_without_corners(triangle);
    const Point origin{box.left, box.top, 0};
    const auto edge = [&](const Point& from, const Point& to, bool open) {
        return EdgeFunction{doubled_area(from, to, origin), from.z - to.z, to.x - from.x, open ? 0 : -1};
    };
    const std::int32_t area = doubled_area(a, b, c);
    const float per_area = 1 / static_cast<float>(area);
    return {origin.x,
            origin.z,
            box.right - box.left,
            box.bottom - box.top,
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

// Favouring the inside stops a sawtooth from being peeled off one sample at a time.
HWY_INLINE Floats score_of(Floats error, Ints a, Ints b, Ints c, float per_area) {
    constexpr float inside_bonus = 0.5F;
    const Floats depth = hn::Mul(to_floats(hn::Min(a, hn::Min(b, c))), floats(per_area * inside_bonus));
    return hn::Mul(error, hn::Add(depth, floats(1)));
}

constexpr int small_side_bits = 4;
constexpr int small_side = 1 << small_side_bits;

// Most triangles are this small, and a `Walk` would take longer to prepare than to follow.
HWY_INLINE Place worst_of_few(const Samples& samples, const ScanTriangle& triangle, float bound) {
    const auto& [p, q, r] = triangle.corners;
    const std::int32_t area = doubled_area(p, q, r);
    const float per_area = 1 / static_cast<float>(area);
    const Pairs weights_b = ints(pair_of(r.z - p.z, p.x - r.x));
    const Pairs weights_c = ints(pair_of(p.z - q.z, q.x - p.x));
    const Floats rise_b = floats((q.y - p.y) * per_area);
    const Floats rise_c = floats((r.y - p.y) * per_area);
    const auto least = [&](int edge) HWY_ATTR { return ints(triangle.open_edges[edge] ? 1 : 0); };
    const Box box = box_without_corners(triangle);
    const Pairs from_corner = ints(pair_of(p.x - box.left, p.z - box.top));
    Floats best = floats(0);
    for (int x = box.left; x <= box.right; x += columns_at_once()) {
        Pairs in_box = hn::Add(steps_to_lanes(1), ints(x - box.left));
        for (int z = box.top; z <= box.bottom; z += rows_at_once) {
            const Pairs offsets = minus(in_box, from_corner);
            const Ints b = dot(weights_b, offsets);
            const Ints c = dot(weights_c, offsets);
            const Ints a = hn::Sub(hn::Sub(ints(area), b), c);
            const Floats heights = load_rows(samples.rows()[z] + x, samples.rows()[std::min(z + 1, box.bottom)] + x);
            const Floats rise = hn::Add(hn::Mul(to_floats(b), rise_b), hn::Mul(to_floats(c), rise_c));
            const Floats error = hn::Abs(hn::Sub(hn::Sub(heights, floats(p.y)), rise));
            const Ints if_outside = hn::Or3(hn::Sub(a, least(1)), hn::Sub(b, least(2)), hn::Sub(c, least(0)));
            const Ints if_corner = hn::Sub(ints(area - 1), hn::Max(a, hn::Max(b, c)));
            const Lanes missed =
                hn::And(greater(hn::Or(if_outside, if_corner), ints(-1)), hn::Gt(error, floats(bound)));
            const Floats score = tagged<2 * small_side_bits>(score_of(error, a, b, c, per_area),
                                                             dot(in_box, ints(pair_of(1, small_side))));
            best = hn::IfThenElse(missed, hn::Max(best, score), best);
            in_box = hn::Add(in_box, ints(pair_of(0, rows_at_once)));
        }
    }
    const auto tag = std::bit_cast<std::int32_t>(largest_of(best));
    if (tag == 0) return {};
    return {box.left + tag % small_side, box.top + (tag >> small_side_bits) % small_side};
}

HWY_NOINLINE Place worst_of_many(const Samples& samples, const ScanTriangle& triangle, float bound, int row_step) {
    const Walk walk = walk_of(triangle);
    float best_score = 0;
    std::uint32_t best_place = 0;
    for (int column = 0; column <= walk.last_column; column += lane_count()) {
        Floats scores = floats(0);
        Ints rows = ints(0);
        walk.strip(
            samples, column, row_step, [&](int row, Floats residual, Lanes inside, Ints a, Ints b, Ints c) HWY_ATTR {
                const Floats error = hn::Abs(residual);
                const Floats score = score_of(error, a, b, c, walk.per_area);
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

}  // namespace

Place worst_sample(const Samples& samples, const ScanTriangle& triangle, float bound) {
    const auto& [a, b, c] = triangle.corners;
    const Box box = Box::of(a).with(b).with(c);
    if (box.extent() < small_side) return worst_of_few(samples, triangle, bound);
    // Most large triangles are far past the bound, and a few rows are enough to find a good vertex.
    constexpr int rows_in_a_glance = 12;
    const int row_step = (box.bottom - box.top) / rows_in_a_glance;
    const Place glimpsed = row_step > 1 ? worst_of_many(samples, triangle, 2 * bound, row_step) : Place{};
    return glimpsed.found() ? glimpsed : worst_of_many(samples, triangle, bound, 1);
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

Place worst_sample(const Samples& samples, const ScanTriangle& triangle, float bound) {
    return TERRABAKE_DISPATCH(worst_sample)(samples, triangle, bound);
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
