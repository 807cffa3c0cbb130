// What the two readers of PNG share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "read/bytes.h"

namespace terrabake {

inline constexpr std::size_t png_signature_bytes = 8;

struct PngHeader {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    int bits = 0;
    int channels = 0;
    bool palette = false;
    bool interlaced = false;

    /// With the filter's byte.
    std::uint64_t row_bytes(std::uint64_t pixels) const { return 1 + (pixels * channels * bits + 7) / 8; }
};

/// Of the data of an IHDR chunk.
PngHeader read_png_header(Bytes chunk);

/// Throws Error where so few bytes cannot inflate to so many.
void check_png_claim(const PngHeader& png, std::uint64_t inflated_bytes, std::uint64_t deflated_bytes);

[[noreturn]] void refuse_png(std::string_view cause);
[[noreturn]] void refuse_png_chunk(std::uint64_t offset);
[[noreturn]] void refuse_png_pixels();

}  // namespace terrabake
