#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/image.h"
#include "tbk/picture/for_each.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Block-compresses a chain of mip levels, largest first. BC4 takes red, and BC5 red and green.
Texture compress_texture(const std::vector<Image>& levels, TextureFormat format, tbk::ForEach for_each = tbk::in_turn);

/// Sixteen values as a block of one channel gives them back. BC5 searches for its two ends, and the other formats take
/// the least value and the greatest.
using ChannelBlock = std::array<std::uint8_t, 16>;
ChannelBlock after_compression(const ChannelBlock& values, TextureFormat format);

/// One level as a GPU would read it, before any sRGB decoding.
Image decompress_level(const Texture& texture, std::size_t level, tbk::ForEach for_each = tbk::in_turn);

}  // namespace terrabake
