#include "write/preview/blade_map.h"

#include <cstddef>
#include <glm/common.hpp>

#include "tbk/picture/block_codec.h"

namespace terrabake {

BladeMap::BladeMap(const Texture& texture) {
    // Under one half, since a mip's alpha may have been raised to keep thin blades.
    constexpr std::uint8_t least_alpha = 80;
    if (texture.levels.empty()) return;
    const Image picture = decompress_level(texture, 0);
    size_ = {picture.width, picture.height};
    const std::size_t row = size_.x + 1;
    sums_.resize(row * (size_.y + 1));
    for (int y = 0; y < size_.y; ++y) {
        std::uint32_t along = 0;
        for (int x = 0; x < size_.x; ++x) {
            along += picture.at(x, y)[3] >= least_alpha ? 1 : 0;
            sums_[(y + 1) * row + x + 1] = sums_[y * row + x + 1] + along;
        }
    }
}

bool BladeMap::is_clear(const glm::dvec2& low, const glm::dvec2& high) const {
    if (sums_.empty()) return false;
    const glm::dvec2 size = size_;
    const glm::ivec2 first = glm::clamp(low * size - 0.5, glm::dvec2(0), size - 1.0);
    const glm::ivec2 end = glm::clamp(high * size + 1.5, glm::dvec2(1), size);
    const auto sum = [&](int x, int y) { return sums_[static_cast<std::size_t>(y) * (size_.x + 1) + x]; };
    return sum(end.x, end.y) + sum(first.x, first.y) == sum(first.x, end.y) + sum(end.x, first.y);
}

}  // namespace terrabake
