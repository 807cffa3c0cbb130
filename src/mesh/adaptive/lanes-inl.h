// The vectors of the mesher's loops. Highway compiles this once for each instruction set, hence the toggling guard.
#if defined(TERRABAKE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TERRABAKE_LANES_INL_H
#undef TERRABAKE_LANES_INL_H
#else
#define TERRABAKE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "mesh/adaptive/samples.h"

HWY_BEFORE_NAMESPACE();
namespace terrabake::adaptive::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, HWY_MAX_BYTES == 64 ? widest_vector : widest_vector / 2>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Lanes = hn::Mask<FloatTag>;

/// Two numbers of 16 bits in each lane, as `pair_of` packs them.
using Pairs = Ints;

HWY_INLINE int lane_count() {
    return static_cast<int>(hn::Lanes(FloatTag()));
}

HWY_INLINE Floats floats(float value) {
    return hn::Set(FloatTag(), value);
}

HWY_INLINE Ints ints(std::int32_t value) {
    return hn::Set(IntTag(), value);
}

HWY_INLINE Floats to_floats(Ints values) {
    return hn::ConvertTo(FloatTag(), values);
}

HWY_INLINE Lanes greater(Ints a, Ints b) {
    return hn::RebindMask(FloatTag(), hn::Gt(a, b));
}

HWY_INLINE Ints choose(Lanes where, Ints yes, Ints no) {
    return hn::IfThenElse(hn::RebindMask(IntTag(), where), yes, no);
}

HWY_INLINE float largest_of(Floats values) {
    return hn::GetLane(hn::MaxOfLanes(FloatTag(), values));
}

HWY_INLINE float least_of(Floats values) {
    return hn::GetLane(hn::MinOfLanes(FloatTag(), values));
}

/// Puts `tag` in the low `bits` of each value. The largest then names its own lane, whatever the order of the search.
template <int bits>
HWY_INLINE Floats tagged(Floats values, Ints tag) {
    const Ints high_bits = hn::And(hn::BitCast(IntTag(), values), ints(-(1 << bits)));
    return hn::BitCast(FloatTag(), hn::OrAnd(high_bits, tag, ints((1 << bits) - 1)));
}

HWY_INLINE Ints x_of(Pairs pairs) {
    return hn::ShiftRight<16>(hn::ShiftLeft<16>(pairs));
}

HWY_INLINE Ints z_of(Pairs pairs) {
    return hn::ShiftRight<16>(pairs);
}

HWY_INLINE Pairs pairs_of(Ints x, Ints z) {
    return hn::OrAnd(hn::ShiftLeft<16>(z), x, ints(0xFFFF));
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Pairs minus(Pairs a, Pairs b) {
    return pairs_of(hn::Sub(x_of(a), x_of(b)), hn::Sub(z_of(a), z_of(b)));
}

HWY_INLINE Pairs shifted_right(Pairs pairs, int bits) {
    return pairs_of(hn::ShiftRightSame(x_of(pairs), bits), hn::ShiftRightSame(z_of(pairs), bits));
}

HWY_INLINE Ints dot(Pairs a, Pairs b) {
    return hn::Add(hn::Mul(x_of(a), x_of(b)), hn::Mul(z_of(a), z_of(b)));
}
#else
using ShortTag = hn::Repartition<std::int16_t, IntTag>;

HWY_INLINE Pairs minus(Pairs a, Pairs b) {
    return hn::BitCast(IntTag(), hn::Sub(hn::BitCast(ShortTag(), a), hn::BitCast(ShortTag(), b)));
}

HWY_INLINE Pairs shifted_right(Pairs pairs, int bits) {
    return hn::BitCast(IntTag(), hn::ShiftRightSame(hn::BitCast(ShortTag(), pairs), bits));
}

HWY_INLINE Ints dot(Pairs a, Pairs b) {
    Ints rest = ints(0);
    const Ints sum =
        hn::ReorderWidenMulAccumulate(IntTag(), hn::BitCast(ShortTag(), a), hn::BitCast(ShortTag(), b), ints(0), rest);
    return hn::RearrangeToOddPlusEven(sum, rest);
}
#endif

/// Most fans and triangles are narrow, so the widest vector takes two rows.
inline constexpr int rows_at_once = HWY_MAX_BYTES == 64 ? 2 : 1;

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

/// The steps from the first lane of `load_rows` to each, where its second row lies `row_step` further on.
HWY_INLINE Pairs steps_to_lanes(int row_step) {
    const Ints lane = hn::Iota(IntTag(), 0);
    if (rows_at_once == 1) return lane;
    return hn::OrAnd(hn::And(lane, ints(7)), hn::BroadcastSignBit(hn::ShiftLeft<28>(lane)), ints(pair_of(0, row_step)));
}

/// A quarter turn, so that `dot(turned(a), b)` is the doubled area between a and b.
HWY_INLINE Pairs turned(Pairs pairs) {
    return pairs_of(hn::Neg(z_of(pairs)), pairs);
}

}  // namespace terrabake::adaptive::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
