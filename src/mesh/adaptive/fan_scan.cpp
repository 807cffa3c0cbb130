// A fan's triangles are too small to fill a vector each, so its whole box is scanned instead. The triangles on one side
// of the centre's row are held in the lanes of a few registers, and each sample finds its own by a binary search.
#include "mesh/adaptive/fan_scan.h"

#include <algorithm>
#include <bit>
#include <iterator>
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

// Most fans are narrow, so the widest vector takes two rows.
constexpr int rows_at_once = HWY_MAX_BYTES == 64 ? 2 : 1;

// Also the most triangles in a wedge.
HWY_INLINE int columns_at_once() {
    return lane_count() / rows_at_once;
}

HWY_INLINE Floats load_rows(const float* first, [[maybe_unused]] const float* second) {
#if HWY_MAX_BYTES == 64
    return hn::Combine(FloatTag(), hn::LoadU(hn::Half<FloatTag>(), second), hn::LoadU(hn::Half<FloatTag>(), first));
#else
    return hn::LoadU(FloatTag(), first);
#endif
}

// A run of triangles, and the samples that may be under them.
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

// Calls `visit(offset, inside, residual, weight, area)`, with the samples' steps from the centre, which of them are
// under the wedge, how far they lie above it, and the centre's weight as a share of the area.
// Each spoke belongs to the triangle before it, so that no sample counts twice.
template <class Visit>
HWY_INLINE void scan_wedge(const Samples& samples, const Fan& fan, const Wedge& wedge, Rows rows, Visit visit) {
    const Ints lane = hn::Iota(IntTag(), 0);
    const Lanes used = greater(ints(wedge.count), lane);
    const auto spokes = [&](int from) HWY_ATTR {
        const Pairs ends = hn::LoadU(IntTag(), fan.ring.places() + from);
        return choose(used, minus(ends, ints(pair_of(fan.centre.x, fan.centre.z))), ints(0));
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
    const Ints outside = ints(fan.kind == Fan::Kind::cavity ? 0 : -1);

    // Finding triangles and weighing samples are two loops, since one would be a chain too long to overlap.
    constexpr int batch_size = 32;
    struct Found {
        HWY_ALIGN std::int32_t offsets[widest_vector];
        HWY_ALIGN std::int32_t triangles[widest_vector];
        HWY_ALIGN float heights[widest_vector];
    } batch[batch_size];

    // Rows run away from the centre, so that a vector which overshoots lies outside the fan.
    const Box& box = wedge.box;
    const bool upward = box.bottom < fan.centre.z;
    const int step = upward ? -rows.step : rows.step;
    const int first_row = upward ? box.bottom - ((box.bottom - rows.remainder) & (rows.step - 1))
                                 : box.top + ((rows.remainder - box.top) & (rows.step - 1));
    int rows_left =
        ((upward ? first_row - box.top : box.bottom - first_row) + rows.step) >> std::countr_zero(unsigned(rows.step));
    const Pairs first_offsets =
        pairs_of(hn::Add(hn::And(lane, ints(columns_at_once() - 1)), ints(box.left - fan.centre.x)),
                 choose(greater(ints(columns_at_once()), lane), ints(first_row - fan.centre.z),
                        ints(first_row + step - fan.centre.z)));
    const Pairs to_next_strip = ints(pair_of(-columns_at_once(), 0));
    const Pairs to_next_rows = ints(pair_of(0, -rows_at_once * step));
    const auto weigh = [&](const Found* end) HWY_ATTR {
        for (const Found* found = batch; found != end; ++found) {
            const Pairs offsets = hn::Load(IntTag(), found->offsets);
            const auto of_ints = hn::IndicesFromVec(IntTag(), hn::Load(IntTag(), found->triangles));
            const auto of_floats = hn::IndicesFromVec(FloatTag(), hn::Load(IntTag(), found->triangles));
            const Ints b = dot(hn::TableLookupLanes(weights_b, of_ints), offsets);
            const Ints c = dot(hn::TableLookupLanes(weights_c, of_ints), offsets);
            const Ints area = hn::TableLookupLanes(areas, of_ints);
            const Ints a = hn::Sub(hn::Sub(area, b), c);
            const Lanes inside = greater(hn::Or3(hn::Add(a, outside), b, hn::Sub(c, ints(1))), ints(-1));
            const Floats rise = hn::Add(hn::Mul(to_floats(b), hn::TableLookupLanes(rises_b, of_floats)),
                                        hn::Mul(to_floats(c), hn::TableLookupLanes(rises_c, of_floats)));
            const Floats above_centre = hn::Sub(hn::Load(FloatTag(), found->heights), floats(fan.centre.y));
            visit(offsets, inside, hn::Sub(above_centre, rise), to_floats(a), to_floats(area),
                  hn::TableLookupLanes(slopes_x, of_floats), hn::TableLookupLanes(slopes_z, of_floats));
        }
    };
    Found* end = batch;
    Pairs row_offsets = first_offsets;
    for (const float* const* row = samples.rows() + first_row; rows_left > 0;
         row += rows_at_once * step, rows_left -= rows_at_once) {
        const float* upper = row[0];
        const float* lower = row[rows_left > 1 ? step : 0];
        Pairs offsets = row_offsets;
        for (std::ptrdiff_t x = box.left; x <= box.right; x += columns_at_once()) {
            Ints triangle = ints(0);
            for (int half = columns_at_once() / 2; half > 0; half /= 2) {
                const Ints further = hn::Add(triangle, ints(half));
                const Pairs spoke = hn::TableLookupLanes(weights_c, hn::IndicesFromVec(IntTag(), further));
                triangle = choose(greater(dot(spoke, offsets), ints(0)), further, triangle);
            }
            hn::Store(offsets, IntTag(), end->offsets);
            hn::Store(triangle, IntTag(), end->triangles);
            hn::Store(load_rows(upper + x, lower + x), FloatTag(), end->heights);
            offsets = minus(offsets, to_next_strip);
            if (HWY_UNLIKELY(++end == std::end(batch))) weigh(std::exchange(end, batch));
        }
        row_offsets = minus(row_offsets, to_next_rows);
    }
    weigh(end);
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
HWY_INLINE void scan_half(const Samples& samples, const Fan& fan, const Wedge& half, Rows rows, Visit visit) {
    for (int skipped = 0; skipped < half.count; skipped += columns_at_once()) {
        scan_wedge(samples, fan, half.count <= columns_at_once() ? half : part_of(fan, half, skipped), rows, visit);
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

}  // namespace

CentreHeights centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights) {
    const Box box = fan.ring.box().with(fan.centre);
    if (box.extent() > Ring::widest) return {no_heights, {fan.centre, fan.centre}};
    const std::array<Wedge, 2> halves = halves_of(fan);
    const int shift = std::bit_width(static_cast<unsigned>(box.extent() * 33 / 32) >> TaggedRise::step_bits);
    // A large fan is taken in interlaced passes, since the first few rows usually show that it fails.
    const int passes =
        static_cast<int>(std::bit_floor(static_cast<unsigned>((box.bottom - box.top) / rows_in_a_pass | 1)));
    Floats low = floats(-0x1p100F);
    Floats high = floats(0x1p100F);
    for (int pass = 0; pass < passes; ++pass) {
        for (const Wedge& half : halves) {
            scan_half(
                samples, fan, half, {passes, pass},
                [&](Pairs offset, Lanes inside, Floats residual, Floats weight, Floats area, Floats, Floats) HWY_ATTR {
                    const Floats lever = lever_of(weight, area);
                    const Ints tag = dot(shifted_right(offset, shift), ints(pair_of(1, 1 << TaggedRise::step_bits)));
                    const auto limit = [&](Floats error) HWY_ATTR {
                        return tagged<TaggedRise::tag_bits>(hn::Mul(error, lever), tag);
                    };
                    low = hn::IfThenElse(inside, hn::Max(low, limit(hn::Sub(residual, floats(bound)))), low);
                    high = hn::IfThenElse(inside, hn::Min(high, limit(hn::Add(residual, floats(bound)))), high);
                });
        }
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

FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights, const CostRule& rule) {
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
    for (const Wedge& half : halves_of(fan)) {
        scan_half(
            samples, fan, half, {rule.row_step},
            [&](Pairs, Lanes inside, Floats residual, Floats weight, Floats area, Floats slope_x,
                Floats slope_z) HWY_ATTR {
                const Floats lever = lever_of(weight, area);
                low = hn::IfThenElse(inside, hn::Max(low, hn::Mul(hn::Sub(residual, floats(bound)), lever)), low);
                high = hn::IfThenElse(inside, hn::Min(high, hn::Mul(hn::Add(residual, floats(bound)), lever)), high);
                const Floats error =
                    hn::Clamp(hn::Mul(residual, floats(per_bound)), floats(-largest_error), floats(largest_error));
                // The small addend keeps the powers of tiny errors out of the slow subnormal range.
                const Floats square = hn::Add(hn::Mul(error, error), floats(1e-6F));
                const Floats factor =
                    hn::IfThenElseZero(inside, rule.power == Power::second
                                                   ? floats(scale)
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
    }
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
