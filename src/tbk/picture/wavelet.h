// The codec of planes that are no colours, such as heights: the 9/7 wavelet of Cohen, Daubechies and Feauveau in whole
// numbers, with a step for each band and region.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "tbk/bytes.h"
#include "tbk/picture/plane.h"

namespace terrabake::tbk {

/// The coarsest low band, then for each level from the coarsest its bands that are high along X, along Y and along
/// both.
using Bands = std::vector<Plane>;

/// Values of up to this size leave the transform room to grow.
inline constexpr std::int32_t largest_plane_value = 1 << 23;

inline constexpr int region_bits = 4;
inline constexpr int most_coarseness = 15;

constexpr int regions_along(int side) {
    return ((side - 1) >> region_bits) + 1;
}

struct QuantisedPlane {
    Bands bands;                       ///< In steps.
    std::vector<std::uint32_t> steps;  ///< Of each band.
    BytePlane coarseness;              ///< Half octaves by which the steps of each region of 16 x 16 are larger.
};

/// Zeros, in the shape of a plane of this size.
QuantisedPlane blank_quantised_plane(int width, int height);

/// From 1 for the finest bands. The low band counts as one coarser than the rest.
inline int level_of_band(const Bands& bands, std::size_t band) {
    return static_cast<int>(bands.size() + 2 - band) / 3;
}

/// Fills `steps` with the step of each value in one row of a band.
void row_steps(const QuantisedPlane& plane, std::size_t band, int y, std::vector<std::int64_t>& steps);

Bands split_into_bands(Plane plane);
Plane reconstruct(const QuantisedPlane& plane);

Plane read_plane(ByteReader& in, int width, int height);

// The order and the contexts of the symbols, for the writer and the reader alike.

inline constexpr std::size_t activity_classes = 24;
inline constexpr std::size_t coarseness_context = activity_classes;
inline constexpr std::size_t plane_contexts = activity_classes + 1;

/// Calls `code(context, value)` for every value, coarsest first. It may set the value.
void walk_bands(auto& bands, auto code) {
    const auto size = [](std::int32_t value) {
        return static_cast<std::uint32_t>(std::clamp(value, -4096, 4096) * (value < 0 ? -1 : 1));
    };
    std::vector<std::uint32_t> around;
    for (std::size_t band = 0; band < bands.size(); ++band) {
        auto& plane = bands[band];
        // The same place in the band before it of this level, or else in the like band of the level above.
        const bool has_sibling = band > 0 && band % 3 != 1;
        const Plane* const kin = has_sibling ? &bands[band - 1] : band > 3 ? &bands[band - 3] : nullptr;
        const int halving = has_sibling ? 0 : 1;
        for (int y = 0; y < plane.height; ++y) {
            around.assign(plane.width, 0);
            if (y > 0) {
                const std::int32_t* above = plane.row(y - 1);
                const std::int32_t* further = plane.row(std::max(y - 2, 0));
                for (int x = 0; x < plane.width; ++x) {
                    around[x] = 2 * size(above[x]) + size(above[std::max(x - 1, 0)]) +
                                size(above[std::min(x + 1, plane.width - 1)]) + size(further[x]);
                }
            }
            if (kin != nullptr) {
                const std::int32_t* beside = kin->row(std::min(y >> halving, kin->height - 1));
                for (int x = 0; x < plane.width; ++x) around[x] += size(beside[std::min(x >> halving, kin->width - 1)]);
            }
            auto* values = plane.row(y);
            std::uint32_t last = 0;
            std::uint32_t before = 0;
            for (int x = 0; x < plane.width; ++x) {
                const std::uint32_t activity = around[x] + 2 * last + before;
                // Two classes an octave.
                const auto dropped = static_cast<std::uint32_t>(std::bit_width(activity | 2)) - 2;
                code(std::min<std::size_t>(2 * dropped + (activity >> dropped), activity_classes - 1), values[x]);
                before = last;
                last = size(values[x]);
            }
        }
    }
}

/// Calls `code(value, expected)` for each region. It may set the value.
void walk_coarseness(auto& coarseness, auto code) {
    for (int y = 0; y < coarseness.height; ++y) {
        auto* row = coarseness.row(y);
        for (int x = 0; x < coarseness.width; ++x) {
            const int left = x > 0 ? row[x - 1] : y > 0 ? coarseness.row(y - 1)[0] : 0;
            code(row[x], (left + (y > 0 ? coarseness.row(y - 1)[x] : left) + 1) / 2);
        }
    }
}

}  // namespace terrabake::tbk
