// Visits the samples under a triangle in upright strips one vector wide. Its three integer edge functions (Pineda,
// "A Parallel Algorithm for Polygon Rasterization") mask the lanes and are also the corners' weights.
#if defined(TERRABAKE_TRIANGLE_WALK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRABAKE_TRIANGLE_WALK_INL_H
#undef TERRABAKE_TRIANGLE_WALK_INL_H
#else
#define TERRABAKE_TRIANGLE_WALK_INL_H
#endif

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstdint>

#include "mesh/adaptive/lanes-inl.h"
#include "mesh/adaptive/samples.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {

/// The doubled area between an edge and a sample, which is the weight of the opposite corner.
struct EdgeFunction {
    std::int32_t at_origin;
    std::int32_t per_column;
    std::int32_t per_row;
    std::int32_t outside;  ///< The largest weight that is left out: 0 for an open edge, -1 for a closed one.

    HWY_INLINE Ints across(int column, int row) const {
        return hn::Add(ints(at_origin + per_column * column + per_row * row),
                       hn::Mul(hn::Iota(IntTag(), 0), ints(per_column)));
    }

    /// Drops the rows in which a strip lies wholly outside this edge.
    HWY_INLINE void clip(int column, int& first_row, int& last_row) const {
        const std::int32_t best = at_origin + per_column * (per_column > 0 ? column + lane_count() - 1 : column);
        if (per_row > 0) first_row = std::max(first_row, -best / per_row);
        if (per_row < 0) last_row = std::min(last_row, best / -per_row);
    }
};

/// A triangle (a, b, c) made ready to walk. Columns and rows count from the sample at (left, top).
struct Walk {
    int left;
    int top;
    int last_column;
    int last_row;
    EdgeFunction weight_a;
    EdgeFunction weight_b;
    EdgeFunction weight_c;
    std::int32_t area;
    float per_area;
    // The plane is taken relative to corner a, so that rounding scales with the local relief.
    float height_a;
    float rise_b;
    float rise_c;

    /// Calls `visit(row, residual, inside, a, b, c)` down the strip that starts at `column`, with how far the samples
    /// lie above the triangle's plane, which of them are under the triangle, and the corners' weights.
    template <class Visit>
    HWY_INLINE void strip(const Samples& samples, int column, int row_step, Visit visit) const {
        int row = 0;
        int last = last_row;
        if (HWY_UNLIKELY(last_column >= lane_count() + 8)) {
            weight_a.clip(column, row, last);
            weight_b.clip(column, row, last);
            weight_c.clip(column, row, last);
        }
        // Skipping by the grid's own rows lets two triangulations be compared on the same samples.
        if (row_step > 1 && row <= last) row += (row_step - (top + row) % row_step) % row_step;
        if (row > last) return;
        Ints a = weight_a.across(column, row);
        Ints b = weight_b.across(column, row);
        Ints c = weight_c.across(column, row);
        const float* const* rows = samples.rows() + top;
        for (; row <= last; row += row_step) {
            const Lanes inside =
                hn::And(hn::And(greater(a, ints(weight_a.outside)), greater(b, ints(weight_b.outside))),
                        greater(c, ints(weight_c.outside)));
            const Floats rise = hn::Add(hn::Mul(to_floats(b), floats(rise_b)), hn::Mul(to_floats(c), floats(rise_c)));
            const Floats heights = hn::LoadU(FloatTag(), rows[row] + left + column);
            // For a later strip: the processor does not foresee a walk down the rows.
            hwy::Prefetch(rows[row] + left + column + 2 * widest_vector);
            visit(row, hn::Sub(hn::Sub(heights, floats(height_a)), rise), inside, a, b, c);
            a = hn::Add(a, ints(weight_a.per_row * row_step));
            b = hn::Add(b, ints(weight_b.per_row * row_step));
            c = hn::Add(c, ints(weight_c.per_row * row_step));
        }
    }
};

}  // namespace terrabake::adaptive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
