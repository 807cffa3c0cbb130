#include "core/fill_transparent.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace terrabake {

void fill_transparent(Image& image) {
    std::vector<Rgba8>& pixels = image.pixels;
    if (std::ranges::none_of(pixels, [](const Rgba8& pixel) { return pixel[3] == 0; })) return;

    // Two sweeps, down and up, each of which hands on the nearest source by city-block distance.
    constexpr std::uint16_t unreached = 0xFFFF;
    std::vector<std::uint16_t> distances(pixels.size());
    for (std::size_t i = 0; i < pixels.size(); ++i) distances[i] = pixels[i][3] == 0 ? unreached : 0;
    const auto take = [&](std::size_t to, std::size_t from) {
        if (distances[from] + 1 >= distances[to]) return;
        distances[to] = static_cast<std::uint16_t>(distances[from] + 1);
        pixels[to] = pixels[from];
    };
    const auto width = static_cast<std::size_t>(image.width);
    for (std::size_t row = 0; row < pixels.size(); row += width) {
        for (std::size_t i = row; i < row + width; ++i) {
            if (i > row) take(i, i - 1);
            if (row > 0) take(i, i - width);
        }
    }
    for (std::size_t end = pixels.size(); end > 0; end -= width) {
        for (std::size_t i = end; i-- > end - width;) {
            if (i + 1 < end) take(i, i + 1);
            if (end < pixels.size()) take(i, i + width);
        }
    }
}

}  // namespace terrabake
