#include "mesh/adaptive/fan_scan.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/adaptive/fan_scan.cpp"
#include <hwy/foreach_target.h>

#include "mesh/adaptive/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {
namespace {

constexpr Interval no_heights{1, 0};

HWY_INLINE Ints cross(Ints ax, Ints az, Ints bx, Ints bz) {
    return hn::Sub(hn::Mul(ax, bz), hn::Mul(az, bx));
}

// Calls `visit(used, bx, bz, cx, cz, first)` with one of a fan's triangles in each lane, from its `first`, and their
// ring corners relative to the centre. Stops if it returns false.
template <class Visit>
HWY_INLINE bool for_each_vector_of(const Fan& fan, Visit visit) {
    for (std::size_t first = 0; first < fan.ring.edges(); first += lane_count()) {
        const auto from_centre = [&](const std::int32_t* coordinates, std::int32_t centre) HWY_ATTR {
            return hn::Sub(hn::LoadU(IntTag(), coordinates + first), ints(centre));
        };
        const Lanes used = greater(ints(static_cast<int>(fan.ring.edges() - first)), hn::Iota(IntTag(), 0));
        // Idle lanes become points, so that stale coordinates cannot overflow.
        const auto kept = [&](Ints values)
                              HWY_ATTR { return hn::IfThenElseZero(hn::RebindMask(IntTag(), used), values); };
        if (!visit(used, kept(from_centre(fan.ring.x(), fan.centre.x)), kept(from_centre(fan.ring.z(), fan.centre.z)),
                   kept(from_centre(fan.ring.x() + 1, fan.centre.x)), kept(from_centre(fan.ring.z() + 1, fan.centre.z)),
                   first)) {
            return false;
        }
    }
    return true;
}

HWY_INLINE Floats rise_to(const Fan& fan, std::size_t first) {
    return hn::Sub(hn::LoadU(FloatTag(), fan.ring.y() + first), floats(fan.centre.y));
}

// Calls `visit(walk)` for each of a fan's triangles, having prepared a vector of them at a time. Stops if it returns
// false. Each spoke belongs to one triangle, so that no sample counts twice.
template <class Visit>
HWY_INLINE bool for_each_walk(const Fan& fan, Visit visit) {
    const std::size_t open_first_spoke = fan.is_sector() ? 0 : fan.ring.edges();
    const std::size_t closed_last_spoke =
        fan.is_sector() || fan.ring.closed() ? fan.ring.edges() : fan.ring.edges() - 1;
    return for_each_vector_of(fan, [&](Lanes, Ints bx, Ints bz, Ints cx, Ints cz, std::size_t first) HWY_ATTR {
        const Ints zero = ints(0);
        const Ints highest = hn::Min(zero, hn::Min(bz, cz));
        const Ints lowest = hn::Max(zero, hn::Max(bz, cz));
        const Ints middle = hn::Sub(hn::Add(bz, cz), hn::Add(highest, lowest));
        const Ints left = hn::Min(zero, hn::Min(bx, cx));
        const Ints top = hn::Min(hn::Add(highest, ints(1)), middle);
        const Ints area = cross(bx, bz, cx, cz);
        const Floats per_area = hn::Div(floats(1), to_floats(hn::Max(area, ints(1))));

        enum { of_left, of_top, of_last_column, of_last_row, of_bx, of_bz, of_cx, of_cz, of_b, of_c, of_area, wholes };
        HWY_ALIGN std::int32_t whole[wholes][widest_vector];
        hn::Store(hn::Add(left, ints(fan.centre.x)), IntTag(), whole[of_left]);
        hn::Store(hn::Add(top, ints(fan.centre.z)), IntTag(), whole[of_top]);
        hn::Store(hn::Sub(hn::Max(zero, hn::Max(bx, cx)), left), IntTag(), whole[of_last_column]);
        hn::Store(hn::Sub(hn::Max(hn::Sub(lowest, ints(1)), middle), top), IntTag(), whole[of_last_row]);
        hn::Store(bx, IntTag(), whole[of_bx]);
        hn::Store(hn::Neg(bz), IntTag(), whole[of_bz]);
        hn::Store(hn::Neg(cx), IntTag(), whole[of_cx]);
        hn::Store(cz, IntTag(), whole[of_cz]);
        hn::Store(cross(left, top, cx, cz), IntTag(), whole[of_b]);
        hn::Store(cross(bx, bz, left, top), IntTag(), whole[of_c]);
        hn::Store(area, IntTag(), whole[of_area]);
        HWY_ALIGN float real[3][widest_vector];
        hn::Store(per_area, FloatTag(), real[0]);
        hn::Store(hn::Mul(rise_to(fan, first), per_area), FloatTag(), real[1]);
        hn::Store(hn::Mul(rise_to(fan, first + 1), per_area), FloatTag(), real[2]);

        const std::size_t count = std::min<std::size_t>(lane_count(), fan.ring.edges() - first);
        for (std::size_t i = 0; i < count; ++i) {
            const EdgeFunction b{whole[of_b][i], whole[of_cz][i], whole[of_cx][i],
                                 first + i == closed_last_spoke ? -1 : 0};
            const EdgeFunction c{whole[of_c][i], whole[of_bz][i], whole[of_bx][i],
                                 first + i == open_first_spoke ? 0 : -1};
            const EdgeFunction a{whole[of_area][i] - b.at_origin - c.at_origin, -b.per_column - c.per_column,
                                 -b.per_row - c.per_row, fan.kind == Fan::Kind::cavity ? -1 : 0};
            if (!visit(Walk{whole[of_left][i], whole[of_top][i], whole[of_last_column][i], whole[of_last_row][i], a, b,
                            c, whole[of_area][i], real[0][i], fan.centre.y, real[1][i], real[2][i]})) {
                return false;
            }
        }
        return true;
    });
}

// Narrows the rise that the centre may take. A sample moves by the centre's weight times that rise.
HWY_INLINE void narrow(Floats& low, Floats& high, Lanes inside, Floats residual, Ints weight, Ints area, float bound) {
    // On an outer edge the weight is zero. The addend makes the lever huge there, and is lost in any other weight.
    const Floats lever = hn::Div(to_floats(area), hn::Add(to_floats(weight), floats(0x1p-40F)));
    low = hn::IfThenElse(inside, hn::Max(low, hn::Mul(hn::Sub(residual, floats(bound)), lever)), low);
    high = hn::IfThenElse(inside, hn::Min(high, hn::Mul(hn::Add(residual, floats(bound)), lever)), high);
}

HWY_INLINE bool meet(Floats low, Floats high) {
    return hn::AllFalse(FloatTag(), hn::Gt(hn::MaxOfLanes(FloatTag(), low), high));
}

HWY_INLINE float sum_of(Ints values) {
    return static_cast<float>(hn::GetLane(hn::SumOfLanes(IntTag(), values)));
}

}  // namespace

int count_slivers(const Plan& plan, const Fan& fan) {
    int slivers = 0;
    const bool upright =
        for_each_vector_of(fan, [&](Lanes used, Ints bx, Ints bz, Ints cx, Ints cz, std::size_t) HWY_ATTR {
            const Ints area = cross(bx, bz, cx, cz);
            if (!hn::AllFalse(FloatTag(), hn::And(used, greater(ints(1), area)))) return false;
            const auto least_area = [&](Ints dx, Ints dz) HWY_ATTR {
                return hn::Add(hn::Mul(hn::Mul(to_floats(dx), to_floats(dx)), floats(plan.sliver_area_x())),
                               hn::Mul(hn::Mul(to_floats(dz), to_floats(dz)), floats(plan.sliver_area_z())));
            };
            const Floats least =
                hn::Max(hn::Max(least_area(bx, bz), least_area(cx, cz)), least_area(hn::Sub(cx, bx), hn::Sub(cz, bz)));
            slivers += static_cast<int>(hn::CountTrue(FloatTag(), hn::Lt(to_floats(area), least)));
            return true;
        });
    return upright ? slivers : folded;
}

Interval centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights,
                        std::span<const Point> suspects) {
    Floats low = floats(heights.low - fan.centre.y);
    Floats high = floats(heights.high - fan.centre.y);
    for_each_vector_of(fan, [&](Lanes, Ints bx, Ints bz, Ints cx, Ints cz, std::size_t first) HWY_ATTR {
        const Ints area = cross(bx, bz, cx, cz);
        const Floats per_area = hn::Div(floats(1), to_floats(hn::Max(area, ints(1))));
        const Floats rise_b = hn::Mul(rise_to(fan, first), per_area);
        const Floats rise_c = hn::Mul(rise_to(fan, first + 1), per_area);
        for (const Point& suspect : suspects) {
            const Ints x = ints(suspect.x - fan.centre.x);
            const Ints z = ints(suspect.z - fan.centre.z);
            const Ints b = cross(x, z, cx, cz);
            const Ints c = cross(bx, bz, x, z);
            const Ints a = hn::Sub(area, hn::Add(b, c));
            const Floats rise = hn::Add(hn::Mul(to_floats(b), rise_b), hn::Mul(to_floats(c), rise_c));
            const Lanes inside = hn::And(greater(hn::Min(a, b), ints(0)), greater(c, ints(-1)));
            narrow(low, high, inside, hn::Sub(floats(suspect.y - fan.centre.y), rise), a, area, bound);
        }
        return true;
    });
    const bool fits =
        meet(low, high) && for_each_walk(fan, [&](const Walk& walk) HWY_ATTR {
            for (int column = 0; column <= walk.last_column; column += lane_count()) {
                walk.strip(samples, column, 1, [&](int, Floats residual, Lanes inside, Ints a, Ints, Ints) HWY_ATTR {
                    narrow(low, high, inside, residual, a, ints(walk.area), bound);
                });
                if (!meet(low, high)) return false;
            }
            return true;
        });
    return fits ? Interval{fan.centre.y + largest_of(low), fan.centre.y + least_of(high)} : no_heights;
}

FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights, int row_step, Power power) {
    // Whole numbers add up the same in any order. The scale is as fine as the count of samples allows.
    constexpr float largest_error = 1.25F;
    float most_samples = 0;
    for (std::size_t i = 0; i < fan.ring.edges(); ++i) {
        most_samples += static_cast<float>(doubled_area(fan.centre, fan.ring[i], fan.ring[i + 1]));
    }
    const float scale = 0x1p28F / most_samples;

    Floats low = floats(heights.low - fan.centre.y);
    Floats high = floats(heights.high - fan.centre.y);
    Ints costs = ints(0);
    Ints slopes = ints(0);
    Ints curvatures = ints(0);
    const float per_bound = 1 / bound;
    const bool fits = for_each_walk(fan, [&](const Walk& walk) HWY_ATTR {
        for (int column = 0; column <= walk.last_column; column += lane_count()) {
            walk.strip(samples, column, row_step, [&](int, Floats residual, Lanes inside, Ints a, Ints, Ints) HWY_ATTR {
                narrow(low, high, inside, residual, a, ints(walk.area), bound);
                const Floats error =
                    hn::Clamp(hn::Mul(residual, floats(per_bound)), floats(-largest_error), floats(largest_error));
                // The small addend keeps the powers of tiny errors out of the slow subnormal range.
                const Floats square = hn::Add(hn::Mul(error, error), floats(1e-6F));
                const Floats factor = hn::IfThenElseZero(
                    inside, power == Power::second ? floats(scale)
                                                   : hn::Mul(hn::Mul(square, square), hn::Mul(square, floats(scale))));
                const Floats weight = hn::Mul(to_floats(a), floats(walk.per_area));
                const Floats weighted = hn::Mul(factor, weight);
                costs = hn::Add(costs, hn::ConvertTo(IntTag(), hn::Mul(factor, square)));
                slopes = hn::Add(slopes, hn::ConvertTo(IntTag(), hn::Mul(weighted, error)));
                curvatures = hn::Add(curvatures, hn::ConvertTo(IntTag(), hn::Mul(weighted, weight)));
            });
            if (!meet(low, high)) return false;
        }
        return true;
    });
    if (!fits) return {no_heights};
    const float exponent = power == Power::second ? 2 : 8;
    return {{fan.centre.y + largest_of(low), fan.centre.y + least_of(high)},
            sum_of(costs) / scale,
            -exponent * sum_of(slopes) / scale,
            exponent * (exponent - 1) * sum_of(curvatures) / scale};
}

}  // namespace terrabake::adaptive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrabake::adaptive {

HWY_EXPORT(count_slivers);
HWY_EXPORT(centre_heights);
HWY_EXPORT(fan_cost);

int count_slivers(const Plan& plan, const Fan& fan) {
    return HWY_DYNAMIC_DISPATCH(count_slivers)(plan, fan);
}

Interval centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights,
                        std::span<const Point> suspects) {
    return HWY_DYNAMIC_DISPATCH(centre_heights)(samples, fan, bound, heights, suspects);
}

FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights, int row_step, Power power) {
    return HWY_DYNAMIC_DISPATCH(fan_cost)(samples, fan, bound, heights, row_step, power);
}

}  // namespace terrabake::adaptive
#endif
