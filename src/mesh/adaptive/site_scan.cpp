#include "mesh/adaptive/site_scan.h"

#include <bit>

#include "mesh/adaptive/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/adaptive/site_scan.cpp"
#include <hwy/foreach_target.h>

#include "mesh/adaptive/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {
namespace {

// In spacings from the edge's middle, and in halves of the edge.
HWY_ALIGN_MAX constexpr float across[Sites::count] = {0,     -0.5F, 0.5F, 1.5F, -1.5F, -0.5F, 0.5F, 1.5F,
                                                      -1.5F, -0.5F, 0.5F, 1.5F, -1.5F, -0.5F, 0.5F, 0};
HWY_ALIGN_MAX constexpr float down[Sites::count] = {0,    -1.5F, -1.5F, -1.5F, -0.5F, -0.5F, -0.5F, -0.5F,
                                                    0.5F, 0.5F,  0.5F,  0.5F,  1.5F,  1.5F,  1.5F,  0};
HWY_ALIGN_MAX constexpr float along[Sites::count] = {-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

constexpr float spacing_per_half_perimeter = 0.025F;
constexpr int site_bits = 4;

HWY_INLINE Ints coordinates(int first, const float* pattern, int from, int to, float spacing, int least, int most) {
    const Floats offset = hn::Add(hn::Mul(hn::Load(FloatTag(), pattern + first), floats(spacing)),
                                  hn::Mul(hn::Load(FloatTag(), along + first), floats((to - from) * 0.5F)));
    const Floats place = hn::Add(offset, floats((from + to + 1) * 0.5F));
    return hn::Clamp(hn::ConvertTo(IntTag(), place), ints(least), ints(most));
}

// Narrows by a witness in the triangle from the site to b and c. Steps count from the site.
HWY_INLINE void narrow(Floats& low, Floats& high, Pairs to_witness, float height, Pairs to_b, Pairs to_c, Floats y_b,
                       Floats y_c, float bound) {
    const Pairs turned_b = turned(to_b);
    const Ints b = dot(turned(to_witness), to_c);
    const Ints c = dot(turned_b, to_witness);
    const Ints area = dot(turned_b, to_c);
    const Ints a = hn::Sub(hn::Sub(area, b), c);
    const Lanes inside = greater(a, ints(0));
    const Floats per_a = hn::Div(floats(1), to_floats(hn::Max(a, ints(1))));
    const Floats pull = hn::Add(hn::Mul(to_floats(b), hn::Sub(floats(height), y_b)),
                                hn::Mul(to_floats(c), hn::Sub(floats(height), y_c)));
    const Floats through = hn::Add(floats(height), hn::Mul(pull, per_a));
    const Floats reach = hn::Mul(hn::Mul(to_floats(area), floats(bound)), per_a);
    low = hn::IfThenElse(inside, hn::Max(low, hn::Sub(through, reach)), low);
    high = hn::IfThenElse(inside, hn::Min(high, hn::Add(through, reach)), high);
}

// `least_area(side)` is the doubled area under which a side makes a sliver.
template <class LeastArea>
HWY_INLINE Ints count_slivers(const Ring& ring, Pairs places, LeastArea least_area) {
    Pairs b = minus(ints(ring.places()[0]), places);
    Floats least_for_b = least_area(b);
    Ints slivers = ints(0);
    Ints smallest = ints(1);
    for (int i = 1; i <= ring.edges(); ++i) {
        const Pairs c = minus(ints(ring.places()[i]), places);
        const Floats least_for_c = least_area(c);
        const Floats least = hn::Max(hn::Max(least_for_b, least_for_c), least_area(minus(c, b)));
        const Ints area = dot(turned(b), c);
        slivers = choose(hn::Lt(to_floats(area), least), hn::Add(slivers, ints(1)), slivers);
        smallest = hn::Min(smallest, area);
        b = c;
        least_for_b = least_for_c;
    }
    return choose(greater(smallest, ints(0)), slivers, ints(Sites::folded));
}

HWY_INLINE Ints count_slivers(const Plan& plan, const Ring& ring, Pairs places) {
    const Floats for_x = floats(plan.sliver_area_x());
    const Floats for_z = floats(plan.sliver_area_z());
    if (plan.sliver_area_x() == plan.sliver_area_z()) {
        return count_slivers(ring, places,
                             [&](Pairs side) HWY_ATTR { return hn::Mul(to_floats(dot(side, side)), for_x); });
    }
    return count_slivers(ring, places, [&](Pairs side) HWY_ATTR {
        const auto squared = [&](int mask) HWY_ATTR { return to_floats(dot(hn::And(side, ints(mask)), side)); };
        return hn::Add(hn::Mul(squared(pair_of(-1, 0)), for_x), hn::Mul(squared(pair_of(0, -1)), for_z));
    });
}

// Each site sees a witness in another of its triangles: the one whose first spoke it is past, and whose second it is
// not.
HWY_INLINE void hear(const Ring& ring, const std::array<Point, 2>& witnesses, float bound, Pairs places, Floats& low,
                     Floats& high) {
    const Pairs to_first = minus(ints(pair_of(witnesses[0].x, witnesses[0].z)), places);
    const Pairs to_second = minus(ints(pair_of(witnesses[1].x, witnesses[1].z)), places);
    const Pairs turned_first = turned(to_first);
    const Pairs turned_second = turned(to_second);
    Pairs b = minus(ints(ring.places()[0]), places);
    Lanes first_is_past = greater(ints(0), dot(turned_first, b));
    Lanes second_is_past = greater(ints(0), dot(turned_second, b));
    Pairs first_b = ints(0), first_c = ints(0), second_b = ints(0), second_c = ints(0);
    Floats first_y_b = floats(0), first_y_c = floats(0), second_y_b = floats(0), second_y_c = floats(0);
    for (int i = 1; i <= ring.edges(); ++i) {
        const Pairs c = minus(ints(ring.places()[i]), places);
        const auto find = [&](Pairs turned_witness, Lanes& is_past, Pairs& found_b, Pairs& found_c, Floats& y_b,
                              Floats& y_c) HWY_ATTR {
            const Lanes is_past_c = greater(ints(0), dot(turned_witness, c));
            const Lanes here = hn::AndNot(is_past_c, is_past);
            found_b = choose(here, b, found_b);
            found_c = choose(here, c, found_c);
            y_b = hn::IfThenElse(here, floats(ring.heights()[i - 1]), y_b);
            y_c = hn::IfThenElse(here, floats(ring.heights()[i]), y_c);
            is_past = is_past_c;
        };
        find(turned_first, first_is_past, first_b, first_c, first_y_b, first_y_c);
        find(turned_second, second_is_past, second_b, second_c, second_y_b, second_y_c);
        b = c;
    }
    narrow(low, high, to_first, witnesses[0].y, first_b, first_c, first_y_b, first_y_c, bound);
    narrow(low, high, to_second, witnesses[1].y, second_b, second_c, second_y_b, second_y_c, bound);
}

constexpr float no_room = -0x1p100F;

// The addend keeps a tagged zero out of the subnormal range.
HWY_INLINE Floats better_of(Floats best, int first, Lanes allowed, Floats room, float bound) {
    const Floats score = tagged<site_bits>(hn::Add(room, floats(bound)), hn::Iota(IntTag(), first));
    return hn::IfThenElse(hn::AndNot(hn::Lt(room, floats(0)), allowed), hn::Max(best, score), best);
}

HWY_INLINE int site_of(Floats best, int if_none) {
    const float score = largest_of(best);
    return score == no_room ? if_none : std::bit_cast<std::int32_t>(score) & (Sites::count - 1);
}

}  // namespace

HWY_FLATTEN int open_sites(Sites& sites, const SiteLayout& layout, const Samples& samples, const Plan& plan,
                           const Ring& ring, float bound) {
    const auto& [from, to, limits, heights] = layout;
    const Box& box = ring.box();
    // Sites may lie somewhat outside the ring.
    if (box.with(from).with(to).extent() > Ring::widest / 8 * 7) return Sites::none;
    const float spacing =
        std::max(1.0F, static_cast<float>(box.right - box.left + box.bottom - box.top) * spacing_per_half_perimeter);
    const std::array<Point, 2> witnesses{samples.under(from), samples.under(to)};
    sites.most_slivers = 0;
    Floats best = floats(no_room);
    bool some_have_room = false;
    bool some_are_shapely = false;
    for (int first = 0; first < Sites::count; first += lane_count()) {
        const Ints x = coordinates(first, across, from.x, to.x, spacing, limits.left, limits.right);
        const Ints z = coordinates(first, down, from.z, to.z, spacing, limits.top, limits.bottom);
        const Floats own = hn::GatherIndex(FloatTag(), samples.address(0, 0),
                                           hn::Add(x, hn::Mul(z, ints(static_cast<int>(samples.stride())))));
        const Pairs places = pairs_of(x, z);
        const Ints slivers = count_slivers(plan, ring, places);
        Floats low = hn::Max(floats(heights.low), hn::Sub(own, floats(bound)));
        Floats high = hn::Min(floats(heights.high), hn::Add(own, floats(bound)));
        hear(ring, witnesses, bound, places, low, high);
        hn::Store(places, IntTag(), &sites.places[first]);
        hn::Store(slivers, IntTag(), &sites.slivers[first]);
        hn::Store(low, FloatTag(), &sites.low[first]);
        hn::Store(high, FloatTag(), &sites.high[first]);
        const Lanes shapely = greater(ints(1), slivers);
        best = better_of(best, first, shapely, hn::Sub(high, low), bound);
        some_have_room |= !hn::AllFalse(FloatTag(), hn::And(greater(ints(Sites::folded), slivers), hn::Le(low, high)));
        some_are_shapely |= !hn::AllFalse(FloatTag(), shapely);
    }
    return site_of(best, some_have_room && !some_are_shapely ? Sites::only_with_slivers : Sites::none);
}

HWY_FLATTEN int hear_witnesses(Sites& sites, const Ring& ring, const std::array<Point, 2>& witnesses, float bound,
                               int tried) {
    Floats best = floats(no_room);
    for (int first = 0; first < Sites::count; first += lane_count()) {
        const Pairs places = hn::Load(IntTag(), &sites.places[first]);
        Floats low = hn::Load(FloatTag(), &sites.low[first]);
        Floats high = hn::Load(FloatTag(), &sites.high[first]);
        if (tried != Sites::none) {
            high = hn::IfThenElse(hn::RebindMask(FloatTag(), hn::Eq(places, ints(sites.places[tried]))),
                                  floats(no_room), high);
        }
        hear(ring, witnesses, bound, places, low, high);
        hn::Store(low, FloatTag(), &sites.low[first]);
        hn::Store(high, FloatTag(), &sites.high[first]);
        const Lanes allowed = greater(ints(sites.most_slivers + 1), hn::Load(IntTag(), &sites.slivers[first]));
        best = better_of(best, first, allowed, hn::Sub(high, low), bound);
    }
    return site_of(best, Sites::none);
}

}  // namespace terrabake::adaptive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrabake::adaptive {

int open_sites(Sites& sites, const SiteLayout& layout, const Samples& samples, const Plan& plan, const Ring& ring,
               float bound) {
    return TERRABAKE_DISPATCH(open_sites)(sites, layout, samples, plan, ring, bound);
}

int hear_witnesses(Sites& sites, const Ring& ring, const std::array<Point, 2>& witnesses, float bound, int tried) {
    return TERRABAKE_DISPATCH(hear_witnesses)(sites, ring, witnesses, bound, tried);
}

}  // namespace terrabake::adaptive
#endif
