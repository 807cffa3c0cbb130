// A triangle is walked in upright strips one vector wide. Its three integer edge functions (Pineda, "A Parallel
// Algorithm for Polygon Rasterization") mask the lanes and are also the corners' weights.
#include "mesh/adaptive/scan.h"

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/adaptive/scan.cpp"
#include <hwy/foreach_target.h>
// The block above must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, widest_vector>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Inside = hn::Mask<FloatTag>;

HWY_INLINE Floats floats(float value) {
    return hn::Set(FloatTag(), value);
}

HWY_INLINE Ints ints(std::int32_t value) {
    return hn::Set(IntTag(), value);
}

HWY_INLINE Floats to_floats(Ints values) {
    return hn::ConvertTo(FloatTag(), values);
}

HWY_INLINE float largest_of(Floats values) {
    return hn::GetLane(hn::MaxOfLanes(FloatTag(), values));
}

HWY_INLINE float least_of(Floats values) {
    return hn::GetLane(hn::MinOfLanes(FloatTag(), values));
}

// The doubled area between an edge and a sample: the weight of the opposite corner.
struct EdgeFunction {
    std::int32_t at_origin;  // The origin is the top left of the triangle's box.
    std::int32_t per_column;
    std::int32_t per_row;

    HWY_INLINE EdgeFunction(const Point& from, const Point& to, const Point& origin)
        : at_origin(doubled_area(from, to, origin)), per_column(from.z - to.z), per_row(to.x - from.x) {}

    HWY_INLINE Ints across(int column, int row) const {
        return hn::Add(ints(at_origin + per_column * column + per_row * row),
                       hn::Mul(hn::Iota(IntTag(), 0), ints(per_column)));
    }

    // Drops the rows in which a strip lies wholly outside this edge.
    HWY_INLINE void clip(int first_column, int last_column, int& first_row, int& last_row) const {
        const std::int32_t best = at_origin + per_column * (per_column > 0 ? last_column : first_column);
        if (per_row > 0) first_row = std::max(first_row, -best / per_row);
        if (per_row < 0) last_row = std::min(last_row, best / -per_row);
    }
};

class Walk {
public:
    HWY_INLINE Walk(const Point& a, const Point& b, const Point& c, bool open_ab, bool open_bc, bool open_ca)
        : origin_{std::min({a.x, b.x, c.x}), std::min({a.z, b.z, c.z}), 0},
          last_column_(std::max({a.x, b.x, c.x}) - origin_.x),
          weight_a_(b, c, origin_),
          weight_b_(c, a, origin_),
          weight_c_(a, b, origin_),
          least_a_(open_bc),
          least_b_(open_ca),
          least_c_(open_ab) {
        // The first and last rows hold nothing but a corner, unless a closed edge lies along them.
        const auto closed = [](std::int32_t run, const EdgeFunction& edge, bool open) {
            return (edge.per_column == 0) & (run > 0) & !open;
        };
        const auto along = [&](int side) {
            return closed(side * weight_a_.per_row, weight_a_, open_bc) |
                   closed(side * weight_b_.per_row, weight_b_, open_ca) |
                   closed(side * weight_c_.per_row, weight_c_, open_ab);
        };
        first_row_ = along(1) ? 0 : 1;
        last_row_ = std::max({a.z, b.z, c.z}) - origin_.z - (along(-1) ? 0 : 1);
    }

    const Point& origin() const { return origin_; }
    int last_column() const { return last_column_; }

    // Calls visit(row, heights, inside, weight_a, weight_b, weight_c) down the strip that starts at `column`.
    template <class Visit>
    HWY_INLINE void strip(const Samples& samples, int column, int row_step, Visit visit) const {
        const int lanes = static_cast<int>(hn::Lanes(FloatTag()));
        int row = first_row_;
        int last_row = last_row_;
        if (last_column_ >= lanes) {
            weight_a_.clip(column, column + lanes - 1, row, last_row);
            weight_b_.clip(column, column + lanes - 1, row, last_row);
            weight_c_.clip(column, column + lanes - 1, row, last_row);
        }
        if (row_step > 1) row = (row + row_step - 1) / row_step * row_step;
        if (row > last_row) return;
        Ints a = weight_a_.across(column, row);
        Ints b = weight_b_.across(column, row);
        Ints c = weight_c_.across(column, row);
        const float* const* rows = samples.rows() + origin_.z;
        for (; row <= last_row; row += row_step) {
            const auto inside = hn::And(hn::And(hn::Gt(a, ints(least_a_ - 1)), hn::Gt(b, ints(least_b_ - 1))),
                                        hn::Gt(c, ints(least_c_ - 1)));
            visit(row, hn::LoadU(FloatTag(), rows[row] + origin_.x + column), hn::RebindMask(FloatTag(), inside), a, b,
                  c);
            a = hn::Add(a, ints(weight_a_.per_row * row_step));
            b = hn::Add(b, ints(weight_b_.per_row * row_step));
            c = hn::Add(c, ints(weight_c_.per_row * row_step));
        }
    }

private:
    Point origin_;
    int last_column_;
    int first_row_;
    int last_row_;
    EdgeFunction weight_a_;
    EdgeFunction weight_b_;
    EdgeFunction weight_c_;
    std::int32_t least_a_;
    std::int32_t least_b_;
    std::int32_t least_c_;
};

// A triangle's plane, relative to its first corner so that rounding scales with the local relief.
struct Plane {
    std::int32_t area;
    float per_area;
    float base;
    float rise_b;
    float rise_c;

    HWY_INLINE Plane(const Point& a, const Point& b, const Point& c)
        : area(doubled_area(a, b, c)),
          per_area(1 / static_cast<float>(area)),
          base(a.y),
          rise_b((b.y - a.y) * per_area),
          rise_c((c.y - a.y) * per_area) {}

    // How far the samples lie above the plane.
    HWY_INLINE Floats residual(Floats heights, Ints b, Ints c) const {
        return hn::Sub(hn::Sub(heights, floats(base)),
                       hn::Add(hn::Mul(to_floats(b), floats(rise_b)), hn::Mul(to_floats(c), floats(rise_c))));
    }

    HWY_INLINE Inside off_corners(Inside inside, Ints a, Ints b, Ints c) const {
        return hn::And(inside, hn::RebindMask(FloatTag(), hn::Lt(hn::Max(a, hn::Max(b, c)), ints(area))));
    }
};

HWY_INLINE Walk walk_of(const ScanTriangle& t) {
    return {t.corners[0], t.corners[1], t.corners[2], t.open_edges[0], t.open_edges[1], t.open_edges[2]};
}

// Each spoke belongs to one triangle, so that no sample counts twice. The centre's own sample belongs to none.
HWY_INLINE Walk walk_of(const Fan& fan, std::size_t i) {
    const bool ends_on_rim = i + 1 == fan.triangles() && !fan.is_sector && !fan.closed();
    return {fan.centre, fan.ring[i], fan.ring[i + 1], fan.is_sector && i == 0, true, !ends_on_rim};
}

// The heights that the samples so far leave for a fan's centre, relative to the height that it has.
HWY_INLINE void narrow_rise(Floats& low, Floats& high, Floats residual, Floats reach, float bound, Inside inside) {
    low = hn::IfThenElse(inside, hn::Max(low, hn::Mul(hn::Sub(residual, floats(bound)), reach)), low);
    high = hn::IfThenElse(inside, hn::Min(high, hn::Mul(hn::Add(residual, floats(bound)), reach)), high);
}

HWY_INLINE Floats reach_of(const Plane& plane, Ints centre_weight) {
    return hn::Div(floats(static_cast<float>(plane.area)), to_floats(centre_weight));
}

HWY_INLINE void add_to(float* sums, Floats values) {
    hn::StoreU(hn::Add(hn::LoadU(FloatTag(), sums), values), FloatTag(), sums);
}

// The same tree of additions at every width.
HWY_INLINE float total_of(const float (&sums)[widest_vector]) {
    float quarters[4];
    for (int i = 0; i < 4; ++i) quarters[i] = (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]);
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

constexpr Interval no_heights{1, 0};

}  // namespace

std::optional<Point> worst_sample(const Samples& samples, const ScanTriangle& triangle, float bound, int row_step) {
    // Favouring the inside makes better triangles, and stops a sawtooth from being peeled off one sample at a time.
    const float inside_bonus = knob[0];
    const int lanes = static_cast<int>(hn::Lanes(FloatTag()));
    const Walk walk = walk_of(triangle);
    const Plane plane(triangle.corners[0], triangle.corners[1], triangle.corners[2]);
    float best_score = 0;
    std::int32_t best_place = 0;
    for (int column = 0; column <= walk.last_column(); column += lanes) {
        Floats scores = floats(0);
        Ints rows = ints(0);
        walk.strip(
            samples, column, row_step, [&](int row, Floats heights, Inside inside, Ints a, Ints b, Ints c) HWY_ATTR {
                const Floats error = hn::Abs(plane.residual(heights, b, c));
                const Floats depth =
                    hn::Mul(to_floats(hn::Min(a, hn::Min(b, c))), floats(plane.per_area * inside_bonus));
                const Floats score = hn::Mul(error, hn::Add(depth, floats(1)));
                const Inside better = hn::And(hn::And(plane.off_corners(inside, a, b, c), hn::Gt(error, floats(bound))),
                                              hn::Gt(score, scores));
                scores = hn::IfThenElse(better, score, scores);
                rows = hn::IfThenElse(hn::RebindMask(IntTag(), better), ints(row), rows);
            });
        if (hn::AllFalse(FloatTag(), hn::Gt(scores, floats(0)))) continue;
        const float score = largest_of(scores);
        if (score < best_score) continue;
        // A tie goes to the first sample in reading order.
        const Ints places = hn::Add(hn::Mul(rows, ints(walk.last_column() + 1)), hn::Iota(IntTag(), column));
        const Ints tied = hn::IfThenElse(hn::RebindMask(IntTag(), hn::Eq(scores, floats(score))), places,
                                         ints(std::numeric_limits<std::int32_t>::max()));
        const std::int32_t place = hn::GetLane(hn::MinOfLanes(IntTag(), tied));
        if (score > best_score || place < best_place) best_place = place;
        best_score = score;
    }
    if (best_score == 0) return std::nullopt;
    const int x = walk.origin().x + best_place % (walk.last_column() + 1);
    const int z = walk.origin().z + best_place / (walk.last_column() + 1);
    return Point{x, z, samples.at(x, z)};
}

Interval centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights) {
    const int lanes = static_cast<int>(hn::Lanes(FloatTag()));
    Floats low = floats(heights.low - fan.centre.y);
    Floats high = floats(heights.high - fan.centre.y);
    for (std::size_t i = 0; i < fan.triangles(); ++i) {
        const Walk walk = walk_of(fan, i);
        const Plane plane(fan.centre, fan.ring[i], fan.ring[i + 1]);
        for (int column = 0; column <= walk.last_column(); column += lanes) {
            walk.strip(samples, column, 1, [&](int, Floats sampled, Inside inside, Ints a, Ints b, Ints c) HWY_ATTR {
                narrow_rise(low, high, plane.residual(sampled, b, c), reach_of(plane, a), bound, inside);
            });
            if (!hn::AllFalse(FloatTag(), hn::Gt(hn::MaxOfLanes(FloatTag(), low), high))) return no_heights;
        }
    }
    return {fan.centre.y + largest_of(low), fan.centre.y + least_of(high)};
}

FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights) {
    const int lanes = static_cast<int>(hn::Lanes(FloatTag()));
    const float per_bound = 1 / bound;
    Floats low = floats(heights.low - fan.centre.y);
    Floats high = floats(heights.high - fan.centre.y);
    float costs[widest_vector] = {};
    float slopes[widest_vector] = {};
    float curvatures[widest_vector] = {};
    for (std::size_t i = 0; i < fan.triangles(); ++i) {
        const Walk walk = walk_of(fan, i);
        const Plane plane(fan.centre, fan.ring[i], fan.ring[i + 1]);
        for (int column = 0; column <= walk.last_column(); column += lanes) {
            Floats cost = floats(0);
            Floats slope = floats(0);
            Floats curvature = floats(0);
            walk.strip(samples, column, 1, [&](int, Floats sampled, Inside inside, Ints a, Ints b, Ints c) HWY_ATTR {
                const Floats residual = plane.residual(sampled, b, c);
                narrow_rise(low, high, residual, reach_of(plane, a), bound, inside);
                const Floats error = hn::IfThenElseZero(inside, hn::Mul(residual, floats(per_bound)));
                // The small addend keeps the powers of tiny errors out of the slow subnormal range.
                const Floats square = hn::Add(hn::Mul(error, error), floats(1e-6F));
                const Floats sixth = hn::IfThenElseZero(inside, hn::Mul(hn::Mul(square, square), square));
                const Floats weight = hn::Mul(to_floats(a), floats(plane.per_area));
                const Floats weighted = hn::Mul(sixth, weight);
                cost = hn::Add(cost, hn::Mul(sixth, square));
                slope = hn::Add(slope, hn::Mul(weighted, error));
                curvature = hn::Add(curvature, hn::Mul(weighted, weight));
            });
            add_to(costs + column % widest_vector, cost);
            add_to(slopes + column % widest_vector, slope);
            add_to(curvatures + column % widest_vector, curvature);
            if (!hn::AllFalse(FloatTag(), hn::Gt(hn::MaxOfLanes(FloatTag(), low), high))) return {no_heights};
        }
    }
    return {{fan.centre.y + largest_of(low), fan.centre.y + least_of(high)},
            total_of(costs),
            -8 * total_of(slopes),
            56 * total_of(curvatures)};
}

void add_errors(const Samples& samples, const ScanTriangle& triangle, ErrorSums& sums) {
    const int lanes = static_cast<int>(hn::Lanes(FloatTag()));
    const Walk walk = walk_of(triangle);
    const Plane plane(triangle.corners[0], triangle.corners[1], triangle.corners[2]);
    Floats largest = floats(sums.largest);
    for (int column = 0; column <= walk.last_column(); column += lanes) {
        Floats squares = floats(0);
        walk.strip(samples, column, 1, [&](int, Floats heights, Inside inside, Ints a, Ints b, Ints c) HWY_ATTR {
            const Floats error =
                hn::IfThenElseZero(plane.off_corners(inside, a, b, c), hn::Abs(plane.residual(heights, b, c)));
            largest = hn::Max(largest, error);
            squares = hn::Add(squares, hn::Mul(error, error));
        });
        float columns[widest_vector];
        hn::StoreU(squares, FloatTag(), columns);
        for (int lane = 0; lane < lanes; ++lane) sums.squares[column % widest_vector + lane] += columns[lane];
    }
    sums.largest = largest_of(largest);
}

}  // namespace terrabake::adaptive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrabake::adaptive {

HWY_EXPORT(worst_sample);
HWY_EXPORT(centre_heights);
HWY_EXPORT(fan_cost);
HWY_EXPORT(add_errors);

std::optional<Point> worst_sample(const Samples& samples, const ScanTriangle& triangle, float bound, int row_step) {
    return HWY_DYNAMIC_DISPATCH(worst_sample)(samples, triangle, bound, row_step);
}

Interval centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights) {
    return HWY_DYNAMIC_DISPATCH(centre_heights)(samples, fan, bound, heights);
}

FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights) {
    return HWY_DYNAMIC_DISPATCH(fan_cost)(samples, fan, bound, heights);
}

void add_errors(const Samples& samples, const ScanTriangle& triangle, ErrorSums& sums) {
    HWY_DYNAMIC_DISPATCH(add_errors)(samples, triangle, sums);
}

}  // namespace terrabake::adaptive
#endif
