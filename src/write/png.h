#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/image.h"

namespace terrabake {

/// A PNG file of the leading channels: 1 for grey, 3 for RGB, or 4.
std::string encode_png(const Image& image, int channels);

/// RGB if every pixel is opaque.
std::string encode_png(const Image& image);

/// Sixteen-bit grey, row by row from the top.
std::string encode_png(std::span<const std::uint16_t> samples, int width, int height);

}  // namespace terrabake
