#include "scatter/grass/mask.h"

#include <algorithm>
#include <bit>

namespace terrabake {

GrassMask::GrassMask(const Image& image, const Bounds& terrain) : terrain_(terrain) {
    Level level{image.width, image.height, {}};
    level.values.reserve(image.pixels.size());
    for (const auto& [red, green, blue, alpha] : image.pixels) {
        const int luma = (54 * red + 183 * green + 19 * blue) / 256;
        level.values.push_back(static_cast<std::uint8_t>(luma * alpha / 255));
    }
    levels_.push_back(std::move(level));

    while (levels_.back().values.size() > 1) {
        const Level& fine = levels_.back();
        Level coarse{(fine.width + 1) / 2, (fine.height + 1) / 2, {}};
        coarse.values.resize(static_cast<std::size_t>(coarse.width) * coarse.height);
        for (int y = 0; y < fine.height; ++y) {
            for (int x = 0; x < fine.width; ++x) {
                std::uint8_t& greatest = coarse.values[static_cast<std::size_t>(y / 2) * coarse.width + x / 2];
                greatest = std::max(greatest, fine.at(x, y));
            }
        }
        levels_.push_back(std::move(coarse));
    }
}

std::array<int, 2> GrassMask::pixel_of(const glm::vec3& position) const {
    const auto along = [&](int axis, int pixels) {
        const double extent = double{terrain_.high[axis]} - terrain_.low[axis];
        const double share = extent > 0 ? (double{position[axis]} - terrain_.low[axis]) / extent : 0;
        return static_cast<int>(std::clamp(share * pixels, 0.0, pixels - 1.0));
    };
    return {along(0, levels_.front().width), along(2, levels_.front().height)};
}

float GrassMask::at(const glm::vec3& position) const {
    const auto [x, y] = pixel_of(position);
    return levels_.front().at(x, y) / 255.0F;
}

bool GrassMask::is_bare(const glm::vec3& low, const glm::vec3& high) const {
    const auto [left, top] = pixel_of(low);
    const auto [right, bottom] = pixel_of(high);
    // At this level the box touches at most two pixels each way.
    const auto shift = std::bit_width(static_cast<unsigned>(std::max({right - left, bottom - top, 1}) - 1));
    const Level& level = levels_[shift];
    return (level.at(left >> shift, top >> shift) | level.at(right >> shift, top >> shift) |
            level.at(left >> shift, bottom >> shift) | level.at(right >> shift, bottom >> shift)) == 0;
}

}  // namespace terrabake
