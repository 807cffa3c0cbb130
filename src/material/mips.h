#pragma once

#include <algorithm>
#include <cstdint>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// The longest side of a layer's texture. A larger picture is shrunk to it.
inline constexpr int max_texture_side = 2048;

/// One component of a normal, as textures hold it.
inline std::uint8_t signed_byte(float value) {
    return static_cast<std::uint8_t>(128.5F + 127 * std::clamp(value, -1.0F, 1.0F));
}

/// Gives a picture all its mips, averaged in linear light if the format is sRGB, and compresses them.
Texture mipmapped_texture(Image picture, TextureFormat format);

/// A tileable picture of any size as a square whose side is a power of two. An oblong one is repeated 2, 4 or more
/// times along its shorter side, whichever stretches it least.
Image square_tile(const Image& picture, bool is_srgb);

}  // namespace terrabake
