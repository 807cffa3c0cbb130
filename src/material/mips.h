#pragma once

#include "core/image.h"
#include "tbk/encode/pictures.h"
#include "tbk/picture/mip_chain.h"

namespace terrabake {

/// The longest side of a layer's texture. A larger picture is shrunk to it.
inline constexpr int max_texture_side = 2048;

using tbk::signed_byte;

/// A tileable picture of any size as a square whose side is a power of two. An oblong one is repeated 2, 4 or more
/// times along its shorter side, whichever stretches it least.
Image square_tile(const Image& picture, bool is_srgb);

}  // namespace terrabake
