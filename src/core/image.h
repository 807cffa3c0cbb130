#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace terrabake {

using Rgba8 = std::array<std::uint8_t, 4>;

/// Eight-bit pixels, row by row from the top left.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Rgba8> pixels;

    Rgba8& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    const Rgba8& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

}  // namespace terrabake
