// The block layouts are those of the Direct3D 11 functional specification, "Block Compression Formats".
#include "tbk/picture/block_codec.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "core/texture.h"

// Compiled here, with our floating-point settings, so that a file gives the same blocks on every system.
#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>

namespace terrabake {
namespace {

using Block = std::array<Rgba8, 16>;

/// A level smaller than a block repeats its last row and column.
Block gather_block(const Image& image, int left, int top) {
    Block block;
    if (left + 4 <= image.width && top + 4 <= image.height) {
        for (int y = 0; y < 4; ++y) std::memcpy(&block[4 * y], &image.at(left, top + y), 4 * sizeof(Rgba8));
        return block;
    }
    for (int i = 0; i < 16; ++i) {
        block[i] = image.at(std::min(left + i % 4, image.width - 1), std::min(top + i / 4, image.height - 1));
    }
    return block;
}

ChannelBlock channel_of(const Block& block, int channel) {
    ChannelBlock values;
    for (int i = 0; i < 16; ++i) values[i] = block[i][channel];
    return values;
}

void encode_channel(const Block& block, int channel, std::uint8_t* out) {
    stb_compress_bc4_block(out, channel_of(block, channel).data());
}

using Rungs = std::array<std::int16_t, 16>;

/// For each value, the nearest of eight rungs from `low` to `high`. Ends are in sixteenths.
Rungs nearest_rungs(const Rungs& values, int low, int high) {
    const float per_value = 7 * 16.0F / static_cast<float>(high - low);
    const float start = 0.5F - per_value * static_cast<float>(low) / 16;
    Rungs rungs;
    for (int i = 0; i < 16; ++i)
        rungs[i] = static_cast<std::int16_t>(static_cast<float>(values[i]) * per_value + start);
    for (std::int16_t& rung : rungs) rung = std::min<std::int16_t>(std::max<std::int16_t>(rung, 0), 7);
    return rungs;
}

/// Tries several ways to share the values among the rungs, and fits the ends to the best by least squares. That leaves
/// a fifth less error than ends at the extremes, which is what lets heights be stored coarsely.
void encode_channel_closely(const ChannelBlock& bytes, std::uint8_t* out) {
    Rungs values;
    std::int16_t least = 255;
    std::int16_t most = 0;
    int sum = 0;
    for (int i = 0; i < 16; ++i) {
        values[i] = bytes[i];
        least = std::min(least, values[i]);
        most = std::max(most, values[i]);
        sum += values[i];
    }
    int low = std::min<int>(least, 248);
    int high = low + 7;
    if (const int range = most - least; range > 7) {
        double best = -1;
        // Sixteenths of the range by which each end starts inside its extreme.
        for (const auto& [raise, lower] : {std::pair(0, 0), {1, 1}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
            const Rungs rungs = nearest_rungs(values, 16 * least + raise * range, 16 * most - lower * range);
            int count = 0;
            int squares = 0;
            int products = 0;
            for (int i = 0; i < 16; ++i) {
                count += rungs[i];
                squares += rungs[i] * rungs[i];
                products += rungs[i] * values[i];
            }
            const double covariance = 16 * products - count * sum;
            const double rise = covariance / (16 * squares - count * count);
            if (rise * covariance <= best) continue;
            best = rise * covariance;
            // Raised by a half, so that cutting it off rounds it.
            const double foot = (sum + 8 - rise * count) / 16;
            low = std::clamp(static_cast<int>(foot), 0, 254);
            high = std::clamp(static_cast<int>(foot + 7 * rise), low + 1, 255);
        }
    }
    constexpr std::array<std::uint8_t, 8> pick_of_rung{1, 7, 6, 5, 4, 3, 2, 0};
    const Rungs rungs = nearest_rungs(values, 16 * low, 16 * high);
    auto bits = static_cast<std::uint64_t>(high | low << 8);
    for (int i = 0; i < 16; ++i) bits |= std::uint64_t{pick_of_rung[rungs[i]]} << (16 + 3 * i);
    std::memcpy(out, &bits, sizeof bits);
}

void encode_colours(Block block, std::uint8_t* out) {
    // stb finds a block of one colour, its most exact case, only where the alphas agree too.
    for (Rgba8& texel : block) texel[3] = 255;
    stb_compress_dxt_block(out, block[0].data(), 0, STB_DXT_NORMAL);
}

void encode_block(const Block& block, TextureFormat format, std::uint8_t* out) {
    switch (format) {
        case TextureFormat::bc1:
        case TextureFormat::bc1_srgb:
            return encode_colours(block, out);
        case TextureFormat::bc3:
        case TextureFormat::bc3_srgb:
            encode_channel(block, 3, out);
            return encode_colours(block, out + 8);
        case TextureFormat::bc4:
            return encode_channel(block, 0, out);
        case TextureFormat::bc5:
            encode_channel_closely(channel_of(block, 0), out);
            return encode_channel_closely(channel_of(block, 1), out + 8);
        case TextureFormat::rgba8:
            break;
    }
}

std::uint64_t little_endian(const std::uint8_t* bytes, int count) {
    std::uint64_t value = 0;
    for (int i = 0; i < count; ++i) value |= std::uint64_t{bytes[i]} << (8 * i);
    return value;
}

std::uint8_t part_way(int from, int to, int step, int steps) {
    return static_cast<std::uint8_t>((from * (steps - step) + to * step + steps / 2) / steps);
}

void decode_channel(const std::uint8_t* in, int channel, Block& block) {
    std::array<std::uint8_t, 8> palette{in[0], in[1], 0, 0, 0, 0, 0, 255};
    const int steps = in[0] > in[1] ? 7 : 5;
    for (int step = 1; step < steps; ++step) palette[step + 1] = part_way(in[0], in[1], step, steps);
    const std::uint64_t picks = little_endian(in + 2, 6);
    for (int i = 0; i < 16; ++i) block[i][channel] = palette[(picks >> (3 * i)) & 7];
}

Rgba8 expand_565(std::uint64_t packed) {
    const auto widen = [](std::uint64_t value, int bits) {
        return static_cast<std::uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
    };
    return {widen(packed >> 11, 5), widen(packed >> 5 & 63, 6), widen(packed & 31, 5), 255};
}

void decode_colours(const std::uint8_t* in, bool may_be_transparent, Block& block) {
    const std::uint64_t first = little_endian(in, 2);
    const std::uint64_t second = little_endian(in + 2, 2);
    std::array<Rgba8, 4> palette{expand_565(first), expand_565(second)};
    const int steps = may_be_transparent && first <= second ? 2 : 3;
    for (int step = 1; step < steps; ++step) {
        for (int c = 0; c < 4; ++c) palette[step + 1][c] = part_way(palette[0][c], palette[1][c], step, steps);
    }
    const std::uint64_t picks = little_endian(in + 4, 4);
    for (int i = 0; i < 16; ++i) block[i] = palette[(picks >> (2 * i)) & 3];
}

Block decode_block(const std::uint8_t* in, TextureFormat format) {
    Block block;
    block.fill({0, 0, 0, 255});
    switch (format) {
        case TextureFormat::bc1:
        case TextureFormat::bc1_srgb:
            decode_colours(in, true, block);
            break;
        case TextureFormat::bc3:
        case TextureFormat::bc3_srgb:
            decode_colours(in + 8, false, block);
            decode_channel(in, 3, block);
            break;
        case TextureFormat::bc4:
            decode_channel(in, 0, block);
            break;
        case TextureFormat::bc5:
            decode_channel(in, 0, block);
            decode_channel(in + 8, 1, block);
            break;
        case TextureFormat::rgba8:
            break;
    }
    return block;
}

/// Calls `visit(left, top, offset)` for each block of a level, with the offset of its bytes.
template <class Visit>
void for_each_block(const Texture& texture, std::size_t level, const Image& image, tbk::ForEach for_each, Visit visit) {
    const int across = (image.width + 3) / 4;
    const std::size_t row_bytes = level_row_bytes(texture, level);
    const std::size_t block_bytes = row_bytes / across;
    for_each((image.height + 3) / 4, [&](int row) {
        for (int column = 0; column < across; ++column) {
            visit(4 * column, 4 * row, row * row_bytes + column * block_bytes);
        }
    });
}

}  // namespace

Texture compress_texture(const std::vector<Image>& levels, TextureFormat format, tbk::ForEach for_each) {
    if (levels.empty()) return {};
    Texture texture{format, static_cast<std::uint32_t>(levels[0].width), static_cast<std::uint32_t>(levels[0].height)};
    for (std::size_t level = 0; level < levels.size(); ++level) {
        std::vector<std::uint8_t>& bytes = texture.levels.emplace_back(level_bytes(texture, level));
        if (format == TextureFormat::rgba8) {
            std::memcpy(bytes.data(), levels[level].pixels.data(), bytes.size());
            continue;
        }
        for_each_block(texture, level, levels[level], for_each, [&](int left, int top, std::size_t offset) {
            encode_block(gather_block(levels[level], left, top), format, &bytes[offset]);
        });
    }
    return texture;
}

ChannelBlock after_compression(const ChannelBlock& values, TextureFormat format) {
    std::array<std::uint8_t, 8> bytes;
    if (format == TextureFormat::bc5) {
        encode_channel_closely(values, bytes.data());
    } else {
        stb_compress_bc4_block(bytes.data(), values.data());
    }
    Block block;
    decode_channel(bytes.data(), 0, block);
    return channel_of(block, 0);
}

Image decompress_level(const Texture& texture, std::size_t level, tbk::ForEach for_each) {
    Image image{std::max(static_cast<int>(texture.width >> level), 1),
                std::max(static_cast<int>(texture.height >> level), 1)};
    image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
    if (texture.format == TextureFormat::rgba8) {
        std::memcpy(image.pixels.data(), texture.levels[level].data(), texture.levels[level].size());
        return image;
    }
    for_each_block(texture, level, image, for_each, [&](int left, int top, std::size_t offset) {
        const Block block = decode_block(&texture.levels[level][offset], texture.format);
        for (int y = top; y < std::min(top + 4, image.height); ++y) {
            std::copy_n(&block[4 * (y - top)], std::min(4, image.width - left), &image.at(left, y));
        }
    });
    return image;
}

}  // namespace terrabake
