#pragma once

#include <cstddef>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Block-compresses a chain of mip levels, largest first. BC4 takes red, and BC5 red and green.
Texture compress_texture(const std::vector<Image>& levels, TextureFormat format);

/// One level as a GPU would read it, before any sRGB decoding.
Image decompress_level(const Texture& texture, std::size_t level);

}  // namespace terrabake
