#include "material/mips.h"

#include <stb_image_resize.h>
#include <tbb/parallel_for.h>

#include <array>
#include <bit>
#include <glm/vec4.hpp>
#include <new>
#include <numbers>
#include <vector>

#include "core/colour.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

/// The pixels of a line that one pixel of the next mip covers, and their shares. On an odd line there are three.
struct MipTaps {
    int count;
    std::array<float, 3> shares;
};

MipTaps mip_taps(int at, int side) {
    if (side == 1) return {1, {1}};
    if (side % 2 == 0) return {2, {0.5F, 0.5F}};
    const int half = side / 2;
    const auto share = [side](int parts) { return static_cast<float>(parts) / static_cast<float>(side); };
    return {3, {share(half - at), share(half), share(at + 1)}};
}

Image next_mip(const Image& image, bool is_srgb) {
    std::array<float, 256> decoded;
    for (int byte = 0; byte < 256; ++byte) decoded[byte] = is_srgb ? linear_of_byte(byte) : static_cast<float>(byte);
    const auto rounded = [](float value) { return static_cast<std::uint8_t>(std::min(value + 0.5F, 255.0F)); };

    Image mip{std::max(image.width / 2, 1), std::max(image.height / 2, 1)};
    mip.pixels.resize(static_cast<std::size_t>(mip.width) * mip.height);
    tbb::parallel_for(0, mip.height, [&](int y) {
        const MipTaps rows = mip_taps(y, image.height);
        for (int x = 0; x < mip.width; ++x) {
            const MipTaps columns = mip_taps(x, image.width);
            glm::vec4 sum(0);
            for (int row = 0; row < rows.count; ++row) {
                for (int column = 0; column < columns.count; ++column) {
                    const Rgba8& pixel = image.at(2 * x + column, 2 * y + row);
                    sum += rows.shares[row] * columns.shares[column] *
                           glm::vec4(decoded[pixel[0]], decoded[pixel[1]], decoded[pixel[2]], pixel[3]);
                }
            }
            for (int c = 0; c < 4; ++c) mip.at(x, y)[c] = is_srgb && c < 3 ? srgb_byte(sum[c]) : rounded(sum[c]);
        }
    });
    return mip;
}

}  // namespace

Texture mipmapped_texture(Image picture, TextureFormat format) {
    const bool is_srgb = format == TextureFormat::bc1_srgb || format == TextureFormat::bc3_srgb;
    std::vector<Image> levels;
    levels.push_back(std::move(picture));
    while (levels.back().pixels.size() > 1) levels.push_back(next_mip(levels.back(), is_srgb));
    return compress_texture(levels, format);
}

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
