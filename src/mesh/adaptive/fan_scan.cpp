#include "mesh/adaptive/fan_scan.h"

#include <algorithm>
#include <bit>

#include "mesh/adaptive/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/adaptive/fan_scan.cpp"
#include <hwy/foreach_target.h>

#include "mesh/adaptive/fan_walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {
namespace {

constexpr Interval no_heights{1, 0};

constexpr int rows_in_a_pass = 12;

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
