// The rim of a lossy plane, corrected to exact values. The tiles of a world overlap there, and so agree to the bit.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "tbk/bytes.h"
#include "tbk/picture/plane.h"

namespace terrabake::tbk {

/// The maps of a tile run this many texels past its border, so one column of compressed blocks straddles it.
inline constexpr int tile_margin = 2;

struct RimShape {
    std::uint8_t width = 2 * tile_margin;
    std::uint8_t step_bits = 0;

    /// Damaged values may wrap round, which does no harm.
    std::uint32_t steps_in(std::int32_t value) const {
        return static_cast<std::uint32_t>((std::int64_t{value} + (1 << step_bits >> 1)) >> step_bits);
    }
    std::int32_t value_of(std::uint32_t steps) const { return static_cast<std::int32_t>(steps << step_bits); }
};

inline constexpr std::size_t rim_contexts = 8;

/// Calls `code(context, index)` for each value of the rim, row by row. It returns the number that it coded.
void walk_rim(const Plane& plane, int width, auto code) {
    std::uint32_t activity = 0;
    for (int y = 0; y < plane.height; ++y) {
        const bool is_whole = y < width || y >= plane.height - width;
        for (int x = 0; x < plane.width; ++x) {
            if (!is_whole && x == width) x = std::max(x, plane.width - width);
            const auto context = std::min<std::size_t>(std::bit_width(activity / 4), rim_contexts - 1);
            const std::uint32_t number = code(context, static_cast<std::size_t>(y) * plane.width + x);
            activity = activity * 3 / 4 + 4 * std::min(number, 255U);
        }
    }
}

void read_rim(ByteReader& in, Plane& plane);

}  // namespace terrabake::tbk
