#include "core/texture.h"

#include <algorithm>

namespace terrabake {
namespace {

std::size_t blocks_along(std::size_t side, std::size_t level) {
    return (std::max<std::size_t>(side >> level, 1) + 3) / 4;
}

}  // namespace

std::size_t level_row_bytes(const Texture& texture, std::size_t level) {
    const bool half_blocks = texture.format == TextureFormat::bc1 || texture.format == TextureFormat::bc1_srgb ||
                             texture.format == TextureFormat::bc4;
    return blocks_along(texture.width, level) * (half_blocks ? 8 : 16);
}

std::size_t level_bytes(const Texture& texture, std::size_t level) {
    return level_row_bytes(texture, level) * blocks_along(texture.height, level);
}

}  // namespace terrabake
