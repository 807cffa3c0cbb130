// Bleeding is the pull and push of Gortler and others, "The Lumigraph" (1996).
#include "place/picture_filters.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "place/cubic.h"

namespace terrabake {
namespace {

constexpr int cubic_phases = 32;
constexpr int cubic_one = 64;

// In 64ths, so that sums fit sixteen bits.
constexpr auto cubic_table = [] {
    std::array<std::array<std::int16_t, 4>, cubic_phases> table{};
    for (int phase = 0; phase < cubic_phases; ++phase) {
        const std::array<double, 4> weights = cubic_weights(1.0 * phase / cubic_phases);
        int rest = cubic_one;
        for (int i = 0; i < 4; ++i) {
            table[phase][i] = static_cast<std::int16_t>(weights[i] * cubic_one + (weights[i] < 0 ? -0.5 : 0.5));
            rest -= table[phase][i];
        }
        std::int16_t& largest = table[phase][phase < cubic_phases / 2 ? 1 : 2];
        largest = static_cast<std::int16_t>(largest + rest);
    }
    return table;
}();

bool has_no_data(const Rgba8& pixel) {
    return pixel[3] == 0;
}

// Of each square of four, one pixel that has data. On a large picture that does as well as their mean, and is quicker.
Image thinned(const Image& picture) {
    Image half{(picture.width + 1) / 2, (picture.height + 1) / 2};
    half.pixels.resize(static_cast<std::size_t>(half.width) * half.height);
    tbb::parallel_for(0, half.height, [&](int y) {
        for (int x = 0; x < half.width; ++x) {
            Rgba8& pixel = half.at(x, y);
            for (int i = 0; i < 4 && has_no_data(pixel); ++i) {
                pixel =
                    picture.at(std::min(2 * x + i % 2, picture.width - 1), std::min(2 * y + i / 2, picture.height - 1));
            }
        }
    });
    return half;
}

}  // namespace

Image shrink_picture(const Image& picture, int block) {
    Image small{(picture.width + block - 1) / block, (picture.height + block - 1) / block};
    small.pixels.resize(static_cast<std::size_t>(small.width) * small.height);
    tbb::parallel_for(0, small.height, [&](int row) {
        for (int column = 0; column < small.width; ++column) {
            std::array<std::uint64_t, 4> sum{};
            std::uint64_t count = 0;
            for (int y = row * block; y < std::min((row + 1) * block, picture.height); ++y) {
                for (int x = column * block; x < std::min((column + 1) * block, picture.width); ++x, ++count) {
                    const Rgba8& pixel = picture.at(x, y);
                    for (int c = 0; c < 3; ++c) sum[c] += std::uint64_t{pixel[c]} * pixel[3];
                    sum[3] += pixel[3];
                }
            }
            if (sum[3] == 0) continue;
            Rgba8& mean = small.at(column, row);
            const double share = 1 / static_cast<double>(sum[3]);
            for (int c = 0; c < 3; ++c)
                mean[c] = static_cast<std::uint8_t>(std::lrint(static_cast<double>(sum[c]) * share));
            mean[3] = static_cast<std::uint8_t>((sum[3] + count - 1) / count);
        }
    });
    return small;
}

void bleed_colours(Image& picture) {
    if (picture.pixels.size() == 1 || std::ranges::none_of(picture.pixels, has_no_data)) return;
    Image half = picture.pixels.size() > 1 << 20 ? thinned(picture) : shrink_picture(picture, 2);
    bleed_colours(half);
    tbb::parallel_for(0, picture.height, [&](int y) {
        const int other_y = std::clamp(y / 2 + y % 2 * 2 - 1, 0, half.height - 1);
        for (int x = 0; x < picture.width; ++x) {
            Rgba8& pixel = picture.at(x, y);
            if (!has_no_data(pixel)) continue;
            const int other_x = std::clamp(x / 2 + x % 2 * 2 - 1, 0, half.width - 1);
            for (int c = 0; c < 3; ++c) {
                const int beside = half.at(other_x, y / 2)[c] + half.at(x / 2, other_y)[c];
                pixel[c] = static_cast<std::uint8_t>(
                    (9 * half.at(x / 2, y / 2)[c] + 3 * beside + half.at(other_x, other_y)[c] + 8) / 16);
            }
        }
    });
}

Rgba8 colour_between(const Image& picture, const glm::dvec2& position) {
    // In phases from the middle of a pixel before the first.
    const glm::ivec2 fine((position + 0.5) * (1.0 * cubic_phases) + 0.5);
    const glm::ivec2 first = fine / cubic_phases - 2;
    const std::array<std::int16_t, 4>& across = cubic_table[fine.x % cubic_phases];
    const std::array<std::int16_t, 4>& down = cubic_table[fine.y % cubic_phases];

    std::array<Rgba8, 16> block;
    if (first.x >= 0 && first.y >= 0 && first.x + 4 <= picture.width && first.y + 4 <= picture.height) {
        for (int y = 0; y < 4; ++y)
            std::memcpy(&block[std::size_t{4} * y], &picture.at(first.x, first.y + y), 4 * sizeof(Rgba8));
    } else {
        for (int i = 0; i < 16; ++i) {
            block[i] = picture.at(std::clamp(first.x + i % 4, 0, picture.width - 1),
                                  std::clamp(first.y + i / 4, 0, picture.height - 1));
        }
    }

    // Flat loops over sixteen bits become vector code. The bias keeps the sums positive, and those of a column are cut
    // to half levels so that the next weights fit too.
    constexpr int bias = 128;
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 64>>(block);
    std::array<std::uint16_t, 16> columns;
    for (int i = 0; i < 16; ++i) {
        const auto sum =
            static_cast<std::uint16_t>(bias * cubic_one + 16 + down[0] * bytes[i] + down[1] * bytes[16 + i] +
                                       down[2] * bytes[32 + i] + down[3] * bytes[48 + i]);
        columns[i] = sum >> 5;
    }
    // All four channels in one word.
    std::uint64_t sums = cubic_one * 0x0001'0001'0001'0001;
    for (int x = 0; x < 4; ++x) sums += across[x] * std::bit_cast<std::array<std::uint64_t, 4>>(columns)[x];
    const auto levels = std::bit_cast<std::array<std::uint16_t, 4>>(sums);
    Rgba8 colour;
    for (int c = 0; c < 4; ++c) colour[c] = static_cast<std::uint8_t>(std::clamp((levels[c] >> 7) - bias, 0, 255));
    return colour;
}

}  // namespace terrabake
