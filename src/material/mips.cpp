#include "material/mips.h"

#include <stb_image_resize.h>

#include <bit>
#include <new>
#include <numbers>
#include <vector>

namespace terrabake {

Image square_tile(const Image& picture, bool is_srgb) {
    const int shorter = std::min(picture.width, picture.height);
    const int longer = std::max(picture.width, picture.height);
    const int side = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(longer, 4, max_texture_side))));
    const auto repeats =
        static_cast<int>(std::bit_floor(static_cast<unsigned>(std::numbers::sqrt2 * longer / shorter)));
    const auto resized_side = [&](int pixels) { return pixels == longer ? side : std::max(side / repeats, 1); };

    Image part{resized_side(picture.width), resized_side(picture.height)};
    if (part.width == picture.width && part.height == picture.height) {
        part = picture;
    } else {
        part.pixels.resize(static_cast<std::size_t>(part.width) * part.height);
        if (stbir_resize_uint8_generic(picture.pixels.front().data(), picture.width, picture.height, 0,
                                       part.pixels.front().data(), part.width, part.height, 0, 4,
                                       STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_WRAP, STBIR_FILTER_DEFAULT,
                                       is_srgb ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr) == 0) {
            throw std::bad_alloc();
        }
    }
    Image tile{side, side, std::vector<Rgba8>(static_cast<std::size_t>(side) * side)};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) tile.at(x, y) = part.at(x % part.width, y % part.height);
    }
    return tile;
}

}  // namespace terrabake
