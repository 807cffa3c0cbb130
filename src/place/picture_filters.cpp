// Bleeding is the pull and push of Gortler and others, "The Lumigraph" (1996).
#include "place/picture_filters.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "place/cubic.h"

namespace terrabake {
namespace {

constexpr int cubic_phases = 32;
constexpr int cubic_one = 64;

// In 64ths, so that a row of sums fits sixteen bits and becomes vector code.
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
    Image half = shrink_picture(picture, 2);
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

    std::array<std::int16_t, 16> columns{};
    for (int y = 0; y < 4; ++y) {
        const int row = std::clamp(first.y + y, 0, picture.height - 1);
        std::array<std::uint8_t, 16> bytes;
        if (first.x >= 0 && first.x + 4 <= picture.width) {
            std::memcpy(bytes.data(), &picture.at(first.x, row), bytes.size());
        } else {
            for (int x = 0; x < 4; ++x) {
                std::memcpy(&bytes[sizeof(Rgba8) * x], &picture.at(std::clamp(first.x + x, 0, picture.width - 1), row),
                            sizeof(Rgba8));
            }
        }
        for (std::size_t i = 0; i < bytes.size(); ++i)
            columns[i] = static_cast<std::int16_t>(columns[i] + down[y] * bytes[i]);
    }
    Rgba8 colour;
    for (int c = 0; c < 4; ++c) {
        const int sum = across[0] * columns[c] + across[1] * columns[4 + c] + across[2] * columns[8 + c] +
                        across[3] * columns[12 + c];
        colour[c] = static_cast<std::uint8_t>(std::clamp((sum + cubic_one * cubic_one / 2) >> 12, 0, 255));
    }
    return colour;
}

}  // namespace terrabake
