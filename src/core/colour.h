#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/maths.h"

namespace terrabake {

inline float srgb_to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F : maths::pow((value + 0.055F) / 1.055F, 2.4F);
}

inline float linear_to_srgb(float value) {
    return value <= 0.0031308F ? value * 12.92F : 1.055F * maths::pow(value, 1 / 2.4F) - 0.055F;
}

/// Clamps to [0, 1] and rounds to the nearest 255th.
inline std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::lrint(std::clamp(value, 0.0F, 1.0F) * 255));
}

/// The same conversions between sRGB bytes and linear light, from tables: quick, and the same on every processor.
float linear_of_byte(std::uint8_t byte);
std::uint8_t srgb_byte(float linear);

}  // namespace terrabake
