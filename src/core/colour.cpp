#include "core/colour.h"

#include <array>
#include <cstddef>

#include "core/maths.h"

namespace terrabake {
namespace {

/// In double precision, so that the last bit of `pow`, which differs between processors, is rounded away.
double decode_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : maths::pow((value + 0.055) / 1.055, 2.4);
}

}  // namespace

float linear_of_byte(std::uint8_t byte) {
    static const auto table = [] {
        std::array<float, 256> values{};
        for (int i = 0; i < 256; ++i) values[i] = static_cast<float>(decode_srgb(i / 255.0));
        return values;
    }();
    return table[byte];
}

std::uint8_t srgb_byte(float linear) {
    constexpr int steps = 16384;  // A fifth of a byte each, where the curve is steepest.
    static const auto table = [] {
        std::array<std::uint8_t, steps + 1> bytes{};
        for (int byte = 1; byte < 256; ++byte) {
            const auto first = static_cast<std::ptrdiff_t>(std::lround(decode_srgb((byte - 0.5) / 255) * steps));
            std::fill(bytes.begin() + first, bytes.end(), static_cast<std::uint8_t>(byte));
        }
        return bytes;
    }();
    return table[static_cast<std::size_t>(std::min(1.0F, std::max(0.0F, linear)) * steps)];
}

}  // namespace terrabake
