// A fan's triangles are too small to fill a vector each, so its whole box is scanned instead. The triangles on one side
// of the centre's row are held in the lanes of a few registers, and each sample finds its own by a binary search.
#include "mesh/adaptive/fan_scan.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "mesh/adaptive/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/adaptive/fan_scan.cpp"
#include <hwy/foreach_target.h>

#include "mesh/adaptive/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {
namespace {

constexpr Interval no_heights{1, 0};

constexpr int rows_in_a_pass = 12;

// A run of triangles on one side of the centre's row, and the samples that may be under them.
struct Wedge {
    int first;
    int count;
    Box box;
};

// The rows whose number, over `step`, leaves `remainder`.
struct Rows {
    int step = 1;
    int remainder = 0;
};

// A vector of samples, and the triangles that they would be under.
struct Found {
    HWY_ALIGN std::int32_t offsets[widest_vector];
    HWY_ALIGN std::int32_t triangles[widest_vector];
    HWY_ALIGN float heights[widest_vector];
};

// Fills `batch` with the wedge's samples, and passes its end to `weigh` whenever it is full and at last. Rows run away
// from the centre, so that a vector which overshoots lies outside the fan.
template <class Weigh>
HWY_INLINE void find_triangles(const Samples& samples, const Point& centre, Pairs turned_spokes, const Box& box,
                               bool upward, Rows rows, std::span<Found> batch, Weigh weigh) {
    const int step = upward ? -rows.step : rows.step;
    const int first_row = upward ? box.bottom - ((box.bottom - rows.remainder) & (rows.step - 1))
                                 : box.top + ((rows.remainder - box.top) & (rows.step - 1));
    int rows_left = ((upward ? first_row - box.top : box.bottom - first_row) + rows.step) >>
                    std::countr_zero(static_cast<unsigned>(rows.step));
    Pairs row_offsets = minus(steps_to_lanes(step), ints(pair_of(centre.x - box.left, centre.z - first_row)));
    const Pairs from_next_strip = ints(pair_of(-columns_at_once(), 0));
    const Pairs from_next_rows = ints(pair_of(0, -rows_at_once * step));
    Found* found = batch.data();
    for (std::ptrdiff_t row = first_row; rows_left > 0; row += rows_at_once * step, rows_left -= rows_at_once) {
        const float* first = samples.rows()[row];
        const float* second = samples.rows()[rows_left > 1 ? row + step : row];
        Pairs offsets = row_offsets;
        for (std::ptrdiff_t x = box.left; x <= box.right; x += columns_at_once()) {
            Ints triangle = ints(0);
            for (int half = columns_at_once() / 2; half > 0; half /= 2) {
                const Ints further = hn::Add(triangle, ints(half));
                const Pairs spoke = hn::TableLookupLanes(turned_spokes, hn::IndicesFromVec(IntTag(), further));
                triangle = choose(greater(dot(spoke, offsets), ints(0)), further, triangle);
            }
            hn::Store(offsets, IntTag(), found->offsets);
            hn::Store(triangle, IntTag(), found->triangles);
            hn::Store(load_rows(first + x, second + x), FloatTag(), found->heights);
            offsets = minus(offsets, from_next_strip);
            if (HWY_UNLIKELY(++found == batch.data() + batch.size())) weigh(std::exchange(found, batch.data()));
        }
        row_offsets = minus(row_offsets, from_next_rows);
    }
    weigh(found);
}

// Calls `visit(offsets, inside, residual, weight, area, slope_x, slope_z)`: the samples' steps from the centre, which
// of them are under the wedge, how far they lie above it, the centre's weight as a part of the area, and their
// triangles' slopes. Each spoke belongs to the triangle before it, so that no sample counts twice. The wedge has no
// more triangles than `columns_at_once`.
template <class Visit>
HWY_INLINE void scan_wedge(const Samples& samples, const Fan& fan, const Wedge& wedge, bool upward, Rows rows,
                           Visit visit) {
    const auto spokes = [&](int from) HWY_ATTR {
        const Pairs ends =
            hn::IfThenElse(hn::FirstN(IntTag(), wedge.count), hn::LoadU(IntTag(), fan.ring.places() + from),
                           ints(pair_of(fan.centre.x, fan.centre.z)));
        return minus(ends, ints(pair_of(fan.centre.x, fan.centre.z)));
    };
    const Pairs to_c = spokes(wedge.first + 1);
    const Pairs weights_b = minus(ints(0), turned(to_c));
    const Pairs weights_c = turned(spokes(wedge.first));
    const Ints areas = dot(weights_c, to_c);
    const Floats per_area = hn::Div(floats(1), to_floats(hn::Max(areas, ints(1))));
    const auto rises = [&](int from) HWY_ATTR {
        return hn::Mul(hn::Sub(hn::LoadU(FloatTag(), fan.ring.heights() + from), floats(fan.centre.y)), per_area);
    };
    const Floats rises_b = rises(wedge.first);
    const Floats rises_c = rises(wedge.first + 1);
    const auto slopes = [&](Ints of_b, Ints of_c) HWY_ATTR {
        return hn::Add(hn::Mul(to_floats(of_b), rises_b), hn::Mul(to_floats(of_c), rises_c));
    };
    const Floats slopes_x = slopes(x_of(weights_b), x_of(weights_c));
    const Floats slopes_z = slopes(z_of(weights_b), z_of(weights_c));
    const Ints least_a = ints(fan.kind == Fan::Kind::cavity ? 0 : 1);
    const Floats centre_y = floats(fan.centre.y);

    // Finding triangles and weighing samples are two loops, since one would be a chain too long to overlap.
    Found batch[32];
    find_triangles(samples, fan.centre, weights_c, wedge.box, upward, rows, batch, [&](const Found* end) HWY_ATTR {
        for (const Found* found = batch; found != end; ++found) {
            const Pairs offsets = hn::Load(IntTag(), found->offsets);
            const auto of_ints = hn::IndicesFromVec(IntTag(), hn::Load(IntTag(), found->triangles));
            const auto of_floats = hn::IndicesFromVec(FloatTag(), hn::Load(IntTag(), found->triangles));
            const Ints b = dot(hn::TableLookupLanes(weights_b, of_ints), offsets);
            const Ints c = dot(hn::TableLookupLanes(weights_c, of_ints), offsets);
            const Ints area = hn::TableLookupLanes(areas, of_ints);
            const Ints a = hn::Sub(hn::Sub(area, b), c);
            const Lanes inside = greater(hn::Or3(hn::Sub(a, least_a), b, hn::Sub(c, ints(1))), ints(-1));
            const Floats rise = hn::Add(hn::Mul(to_floats(b), hn::TableLookupLanes(rises_b, of_floats)),
                                        hn::Mul(to_floats(c), hn::TableLookupLanes(rises_c, of_floats)));
            const Floats above_centre = hn::Sub(hn::Load(FloatTag(), found->heights), centre_y);
            visit(offsets, inside, hn::Sub(above_centre, rise), to_floats(a), to_floats(area),
                  hn::TableLookupLanes(slopes_x, of_floats), hn::TableLookupLanes(slopes_z, of_floats));
        }
    });
}

// The fan's triangles from the centre's row down, and then those above it. Two reach into both halves.
HWY_INLINE std::array<Wedge, 2> halves_of(const Fan& fan) {
    const Ring& ring = fan.ring;
    const int size = ring.size();
    int first = size - 1;
    int lower_points = 0;
    for (int i = 0; i < size; i += lane_count()) {
        const auto is_lower = [&](int from) HWY_ATTR {
            const Pairs ends = hn::LoadU(IntTag(), ring.places() + from);
            return greater(minus(ends, ints(pair_of(0, fan.centre.z))), ints(-1));
        };
        const Lanes ends_lower = hn::And(hn::FirstN(FloatTag(), size - i), is_lower(i + 1));
        lower_points += static_cast<int>(hn::CountTrue(FloatTag(), ends_lower));
        const auto crossing = static_cast<int>(hn::FindFirstTrue(FloatTag(), hn::AndNot(is_lower(i), ends_lower)));
        if (crossing >= 0) first = i + crossing;
    }
    // The sides of the ring's box hold nothing but its own points and edges.
    const int inset = fan.kind == Fan::Kind::cavity ? 0 : 1;
    const Box& all = ring.box();
    const Box box = Box{all.left + inset, all.top + inset, all.right - inset, all.bottom - inset}.with(fan.centre);
    const int second = first + lower_points;
    return {{{first, lower_points + 1, {box.left, fan.centre.z, box.right, box.bottom}},
             {second < size ? second : second - size,
              size - lower_points + 1,
              {box.left, box.top, box.right, fan.centre.z - 1}}}};
}

// The part of a wedge that the registers can hold.
Wedge part_of(const Fan& fan, const Wedge& whole, int skipped) {
    const int first = whole.first + skipped;
    const int count = std::min(columns_at_once(), whole.count - skipped);
    Box box = Box::of(fan.centre);
    for (int i = first; i <= first + count; ++i) box = box.with(fan.ring[i]);
    return {first,
            count,
            {std::max(box.left, whole.box.left), std::max(box.top, whole.box.top), std::min(box.right, whole.box.right),
             std::min(box.bottom, whole.box.bottom)}};
}

template <class Visit>
HWY_INLINE void scan_fan(const Samples& samples, const Fan& fan, const std::array<Wedge, 2>& halves, Rows rows,
                         Visit visit) {
    for (const Wedge& half : halves) {
        for (int skipped = 0; skipped < half.count; skipped += columns_at_once()) {
            const Wedge wedge = half.count <= columns_at_once() ? half : part_of(fan, half, skipped);
            scan_wedge(samples, fan, wedge, &half == &halves[1], rows, visit);
        }
    }
}

// A sample moves by the centre's weight times the centre's rise. On an outer edge that weight is zero: the addend
// makes the lever huge there, and is lost in any other weight.
HWY_INLINE Floats lever_of(Floats weight, Floats area) {
    return hn::Div(area, hn::Add(weight, floats(0x1p-40F)));
}

HWY_INLINE float sum_of(Ints values) {
    return static_cast<float>(hn::GetLane(hn::SumOfLanes(IntTag(), values)));
}

// A sample's limit on the centre's rise, with the sample's steps from the centre in place of its last bits.
class TaggedRise {
public:
    static constexpr int step_bits = 7;
    static constexpr int tag_bits = 2 * step_bits;

    // The steps in a wider box lose so many bits.
    static int shift_for(const Box& box) {
        return std::bit_width(static_cast<unsigned>(box.extent() * 33 / 32) >> step_bits);
    }

    explicit TaggedRise(float tagged) : bits_(std::bit_cast<std::int32_t>(tagged)) {}

    float at_least() const { return std::min(truncated(), truncated() * rounded_away); }
    float at_most() const { return std::max(truncated(), truncated() * rounded_away); }

    // Steps were divided by two to the power of `shift`, and added up modulo the tag's size.
    Point witness(const Samples& samples, const Point& centre, const Box& box, int shift) const {
        constexpr int mask = (1 << step_bits) - 1;
        const int left = (box.left - centre.x) >> shift;
        const int top = (box.top - centre.z) >> shift;
        const int tag = bits_ - left - top * (mask + 1);
        const int x = std::clamp(centre.x + (left + (tag & mask)) * (1 << shift), box.left, box.right);
        const int z = std::clamp(centre.z + (top + (tag >> step_bits & mask)) * (1 << shift), box.top, box.bottom);
        return {x, z, samples.at(x, z)};
    }

private:
    static constexpr float rounded_away = 1 + 0x1p-23F * (1 << tag_bits);

    float truncated() const { return std::bit_cast<float>(bits_ & -(1 << tag_bits)); }

    std::int32_t bits_;
};

// Takes `passes` interlaced passes, in each of which `scan(pass, visit)` visits the samples.
template <class Scan>
HWY_INLINE CentreHeights narrow_centre(const Samples& samples, const Fan& fan, const Box& box, float bound,
                                       Interval heights, int passes, int shift, Scan scan) {
    Floats low = floats(-0x1p100F);
    Floats high = floats(0x1p100F);
    for (int pass = 0; pass < passes; ++pass) {
        scan(pass,
             [&](Pairs offsets, Lanes inside, Floats residual, Floats weight, Floats area, Floats, Floats) HWY_ATTR {
                 const Floats lever = lever_of(weight, area);
                 const Ints tag = dot(shift > 0 ? shifted_right(offsets, shift) : offsets,
                                      ints(pair_of(1, 1 << TaggedRise::step_bits)));
                 const auto limit = [&](Floats error)
                                        HWY_ATTR { return tagged<TaggedRise::tag_bits>(hn::Mul(error, lever), tag); };
                 low = hn::IfThenElse(inside, hn::Max(low, limit(hn::Sub(residual, floats(bound)))), low);
                 high = hn::IfThenElse(inside, hn::Min(high, limit(hn::Add(residual, floats(bound)))), high);
             });
        const TaggedRise least(largest_of(low));
        const TaggedRise most(least_of(high));
        heights.narrow(fan.centre.y + least.at_most(), fan.centre.y + most.at_least());
        if (heights.empty()) {
            return {heights,
                    {least.witness(samples, fan.centre, box, shift), most.witness(samples, fan.centre, box, shift)}};
        }
    }
    return {heights};
}

// The first few rows of a large fan usually show that it fails.
HWY_NOINLINE HWY_FLATTEN CentreHeights narrow_any_centre(const Samples& samples, const Fan& fan, float bound,
                                                         Interval heights) {
    const Box box = fan.ring.box().with(fan.centre);
    if (box.extent() > Ring::widest) return {no_heights, {fan.centre, fan.centre}};
    const std::array<Wedge, 2> halves = halves_of(fan);
    const int passes =
        static_cast<int>(std::bit_floor(static_cast<unsigned>((box.bottom - box.top) / rows_in_a_pass | 1)));
    return narrow_centre(samples, fan, box, bound, heights, passes, TaggedRise::shift_for(box),
                         [&](int pass, auto visit) HWY_ATTR {
                             scan_fan(samples, fan, halves, {passes, pass}, visit);
                         });
}

}  // namespace

HWY_FLATTEN CentreHeights centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights) {
    // A small fan would spend half of its time on what only the others need.
    const Box& box = fan.ring.box();
    if (box.extent() >= 2 * rows_in_a_pass || !fan.ring.closed())
        return narrow_any_centre(samples, fan, bound, heights);
    const std::array<Wedge, 2> halves = halves_of(fan);
    if (std::max(halves[0].count, halves[1].count) > columns_at_once())
        return narrow_any_centre(samples, fan, bound, heights);
    return narrow_centre(samples, fan, box, bound, heights, 1, 0, [&](int, auto visit) HWY_ATTR {
        scan_wedge(samples, fan, halves[0], false, {}, visit);
        scan_wedge(samples, fan, halves[1], true, {}, visit);
    });
}

HWY_FLATTEN FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights,
                             const CostRule& rule) {
    const Box box = fan.ring.box().with(fan.centre);
    if (box.extent() > Ring::widest) return {no_heights};
    // Whole numbers add up the same in any order. The scale is as fine as the count of samples allows.
    constexpr float largest_error = 1.25F;
    const float scale = 0x1p28F / static_cast<float>((box.right - box.left + 1) * (box.bottom - box.top + 1));

    Floats low = floats(heights.low - fan.centre.y);
    Floats high = floats(heights.high - fan.centre.y);
    Ints costs = ints(0);
    Ints slopes = ints(0);
    Ints curvatures = ints(0);
    Ints pulls_x = ints(0);
    Ints pulls_z = ints(0);
    const float per_slope = rule.slope_range > 0 ? 1 / rule.slope_range : 0;
    const float per_bound = 1 / bound;
    scan_fan(
        samples, fan, halves_of(fan), {rule.row_step},
        [&](Pairs, Lanes inside, Floats residual, Floats weight, Floats area, Floats slope_x, Floats slope_z) HWY_ATTR {
            const Floats lever = lever_of(weight, area);
            low = hn::IfThenElse(inside, hn::Max(low, hn::Mul(hn::Sub(residual, floats(bound)), lever)), low);
            high = hn::IfThenElse(inside, hn::Min(high, hn::Mul(hn::Add(residual, floats(bound)), lever)), high);
            const Floats error =
                hn::Clamp(hn::Mul(residual, floats(per_bound)), floats(-largest_error), floats(largest_error));
            // The small addend keeps the powers of tiny errors out of the slow subnormal range.
            const Floats square = hn::Add(hn::Mul(error, error), floats(1e-6F));
            const Floats factor = hn::IfThenElseZero(
                inside, rule.power == Power::second ? floats(scale)
                                                    : hn::Mul(hn::Mul(square, square), hn::Mul(square, floats(scale))));
            const Floats share = hn::IfThenElseZero(inside, hn::Div(weight, area));
            const Floats weighted = hn::Mul(factor, share);
            costs = hn::Add(costs, hn::ConvertTo(IntTag(), hn::Mul(factor, square)));
            slopes = hn::Add(slopes, hn::ConvertTo(IntTag(), hn::Mul(weighted, error)));
            curvatures = hn::Add(curvatures, hn::ConvertTo(IntTag(), hn::Mul(weighted, share)));
            if (rule.slope_range == 0) return;
            const Floats part = hn::Mul(hn::Mul(weighted, error), floats(per_slope));
            const auto pull = [&](Floats slope, float mean) HWY_ATTR {
                return hn::ConvertTo(IntTag(), hn::Mul(part, hn::Sub(slope, floats(mean))));
            };
            pulls_x = hn::Add(pulls_x, pull(slope_x, rule.mean_slope.x));
            pulls_z = hn::Add(pulls_z, pull(slope_z, rule.mean_slope.y));
        });
    const float exponent = rule.power == Power::second ? 2 : 8;
    return {{fan.centre.y + largest_of(low), fan.centre.y + least_of(high)},
            sum_of(costs) / scale,
            -exponent * sum_of(slopes) / scale,
            exponent * (exponent - 1) * sum_of(curvatures) / scale,
            glm::vec2(sum_of(pulls_x), sum_of(pulls_z)) * (-exponent * rule.slope_range / scale)};
}

}  // namespace terrabake::adaptive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrabake::adaptive {

CentreHeights centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights) {
    return TERRABAKE_DISPATCH(centre_heights)(samples, fan, bound, heights);
}

FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights, const CostRule& rule) {
    return TERRABAKE_DISPATCH(fan_cost)(samples, fan, bound, heights, rule);
}

}  // namespace terrabake::adaptive
#endif
