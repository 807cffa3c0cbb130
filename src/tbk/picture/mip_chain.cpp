#include "tbk/picture/mip_chain.h"

#include <array>
#include <glm/vec4.hpp>

#include "core/colour.h"
#include "core/texture.h"
#include "tbk/picture/block_codec.h"

namespace terrabake::tbk {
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

// The usual case, in whole numbers, with the same result.
void halve_row(const Image& image, int y, Image& mip) {
    const Rgba8* upper = &image.at(0, 2 * y);
    const Rgba8* lower = &image.at(0, 2 * y + 1);
    Rgba8* out = &mip.at(0, y);
    for (int x = 0, width = mip.width; x < width; ++x) {
        Rgba8 mean;
        for (int c = 0; c < 4; ++c) {
            mean[c] = static_cast<std::uint8_t>(
                (upper[2 * x][c] + upper[2 * x + 1][c] + lower[2 * x][c] + lower[2 * x + 1][c] + 2) / 4);
        }
        out[x] = mean;
    }
}

Image next_mip(const Image& image, bool is_srgb, ForEach for_each) {
    std::array<float, 256> decoded;
    for (int byte = 0; byte < 256; ++byte) decoded[byte] = is_srgb ? linear_of_byte(byte) : static_cast<float>(byte);
    const auto rounded = [](float value) { return static_cast<std::uint8_t>(std::min(value + 0.5F, 255.0F)); };

    Image mip{std::max(image.width / 2, 1), std::max(image.height / 2, 1)};
    mip.pixels.resize(static_cast<std::size_t>(mip.width) * mip.height);
    for_each(mip.height, [&](int y) {
        if (!is_srgb && image.width % 2 == 0 && image.height % 2 == 0) return halve_row(image, y, mip);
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

Texture texture_with_mips(std::vector<Image> levels, TextureFormat format, ForEach for_each) {
    const bool is_srgb = format == TextureFormat::bc1_srgb || format == TextureFormat::bc3_srgb;
    while (levels.back().pixels.size() > 1) levels.push_back(next_mip(levels.back(), is_srgb, for_each));
    return compress_texture(levels, format, for_each);
}

std::uint64_t bytes_with_mips(TextureFormat format, std::uint64_t width, std::uint64_t height) {
    // A thin texture's levels only halve.
    return 2 * level_bytes({format, static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}, 0);
}

}  // namespace terrabake::tbk
