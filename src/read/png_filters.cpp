#include "read/png_filters.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

namespace terrabake {
namespace {

enum PngFilter : std::uint8_t { unfiltered, from_left, from_above, from_average, from_paeth };

// Selects by masks: on terrain the choice is close to random, and a branch would be mispredicted.
int paeth(int left, int above, int corner) {
    const int from_l = std::abs(above - corner);
    const int from_a = std::abs(left - corner);
    const int from_c = std::abs(left + above - 2 * corner);
    const int other = above ^ ((above ^ corner) & -static_cast<int>(from_c < from_a));
    return left ^ ((left ^ other) & -static_cast<int>(std::min(from_a, from_c) < from_l));
}

template <int pixel_bytes, class Predict>
void add_prediction(std::uint8_t* row, const std::uint8_t* above, std::size_t bytes, Predict predict) {
    std::array<int, pixel_bytes> left{};
    std::array<int, pixel_bytes> corner{};
    for (std::size_t i = 0; i < bytes; i += pixel_bytes) {
        for (int lane = 0; lane < pixel_bytes; ++lane) {
            const int up = above[i + lane];
            left[lane] = (row[i + lane] + predict(left[lane], up, corner[lane])) & 0xFF;
            corner[lane] = up;
            row[i + lane] = static_cast<std::uint8_t>(left[lane]);
        }
    }
}

template <int pixel_bytes>
bool unfilter_rows(std::uint8_t* rows, std::size_t row_bytes, std::size_t row_count) {
    const std::size_t bytes = row_bytes - 1;
    const std::vector<std::uint8_t> zeros(bytes);
    const std::uint8_t* above = zeros.data();
    for (std::size_t y = 0; y < row_count; ++y) {
        const std::uint8_t filter = rows[y * row_bytes];
        std::uint8_t* row = rows + y * row_bytes + 1;
        if (filter == from_left) {
            add_prediction<pixel_bytes>(row, above, bytes, [](int left, int, int) { return left; });
        } else if (filter == from_above) {
            for (std::size_t i = 0; i < bytes; ++i) row[i] += above[i];
        } else if (filter == from_average) {
            add_prediction<pixel_bytes>(row, above, bytes, [](int left, int up, int) { return (left + up) / 2; });
        } else if (filter == from_paeth) {
            add_prediction<pixel_bytes>(row, above, bytes, [](int l, int a, int c) { return paeth(l, a, c); });
        } else if (filter != unfiltered) {
            return false;
        }
        above = row;
    }
    return true;
}

}  // namespace

bool unfilter_png(std::uint8_t* rows, std::size_t row_bytes, std::size_t row_count, int pixel_bytes) {
    constexpr std::array<decltype(&unfilter_rows<1>), 9> by_size{nullptr,          unfilter_rows<1>, unfilter_rows<2>,
                                                                 unfilter_rows<3>, unfilter_rows<4>, nullptr,
                                                                 unfilter_rows<6>, nullptr,          unfilter_rows<8>};
    return by_size.at(pixel_bytes)(rows, row_bytes, row_count);
}

}  // namespace terrabake
