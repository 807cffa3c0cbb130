#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/image.h"
#include "tbk/picture/for_each.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// One component of a normal, as textures hold it.
inline std::uint8_t signed_byte(float value) {
    return static_cast<std::uint8_t>(128.5F + 127 * std::clamp(value, -1.0F, 1.0F));
}

/// Adds the mips that `levels` lacks, averaged in linear light if the format is sRGB, and compresses them all.
Texture texture_with_mips(std::vector<Image> levels, TextureFormat format, ForEach for_each);

/// The bytes of such a texture, or a little more.
std::uint64_t bytes_with_mips(TextureFormat format, std::uint64_t width, std::uint64_t height);

}  // namespace terrabake::tbk
