#include "core/texture.h"

#include <algorithm>

namespace terrabake {
namespace {

std::size_t blocks_along(const Texture& texture, std::size_t side, std::size_t level) {
    const std::size_t pixels = std::max<std::size_t>(side >> level, 1);
    return texture.format == TextureFormat::rgba8 ? pixels : (pixels + 3) / 4;
}

}  // namespace

std::size_t level_row_bytes(const Texture& texture, std::size_t level) {
    if (texture.format == TextureFormat::rgba8) return blocks_along(texture, texture.width, level) * 4;
    const bool half_blocks = texture.format == TextureFormat::bc1 || texture.format == TextureFormat::bc1_srgb ||
                             texture.format == TextureFormat::bc4;
    return blocks_along(texture, texture.width, level) * (half_blocks ? 8 : 16);
}

std::size_t level_bytes(const Texture& texture, std::size_t level) {
    return level_row_bytes(texture, level) * blocks_along(texture, texture.height, level);
}

}  // namespace terrabake
