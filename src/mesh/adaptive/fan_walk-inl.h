// Visits the samples under a fan. Its triangles are too small to fill a vector each, so its whole box is scanned. The
// triangles on one side of the centre's row are held in the lanes of a few registers, and each sample finds its own by
// a binary search.
#if defined(TERRABAKE_FAN_WALK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRABAKE_FAN_WALK_INL_H
#undef TERRABAKE_FAN_WALK_INL_H
#else
#define TERRABAKE_FAN_WALK_INL_H
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "mesh/adaptive/fan.h"
#include "mesh/adaptive/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {

/// A run of triangles on one side of the centre's row, and the samples that may be under them.
struct Wedge {
    int first;
    int count;
    Box box;
};

/// The rows whose number, over `step`, leaves `remainder`.
struct Rows {
    int step = 1;
    int remainder = 0;
};

/// A vector of samples, and the triangles that they would be under.
struct Found {
    HWY_ALIGN std::int32_t offsets[widest_vector];
    HWY_ALIGN std::int32_t triangles[widest_vector];
    HWY_ALIGN float heights[widest_vector];
};

/// Fills `batch` with the wedge's samples, and passes its end to `weigh` whenever it is full and at last. Rows run away
/// from the centre, so that a vector which overshoots lies outside the fan.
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

/// Calls `visit(offsets, inside, residual, weight, area, slope_x, slope_z)`: the samples' steps from the centre, which
/// of them are under the wedge, how far they lie above it, the centre's weight as a part of the area, and their
/// triangles' slopes. Each spoke belongs to the triangle before it, so that no sample counts twice. The wedge has no
/// more triangles than `columns_at_once`.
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
    const Ints least_a = ints(fan.kind == Fan::Kind::unchecked ? 0 : 1);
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

/// The fan's triangles from the centre's row down, and then those above it. Two reach into both halves.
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
    const int inset = fan.kind == Fan::Kind::unchecked ? 0 : 1;
    const Box& all = ring.box();
    const Box box = Box{all.left + inset, all.top + inset, all.right - inset, all.bottom - inset}.with(fan.centre);
    const int second = first + lower_points;
    return {{{first, lower_points + 1, {box.left, fan.centre.z, box.right, box.bottom}},
             {second < size ? second : second - size,
              size - lower_points + 1,
              {box.left, box.top, box.right, fan.centre.z - 1}}}};
}

/// The part of a wedge that the registers can hold.
inline Wedge part_of(const Fan& fan, const Wedge& whole, int skipped) {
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

}  // namespace terrabake::adaptive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
