// A PNG byte is predicted from those to its left, above and above left, so along a row each waits for the last. But
// if every row of a band lags one pixel behind the row above, the band advances together, and that is vector code.
#include "read/png_filters.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "terrabake/error.h"

namespace terrabake {
namespace {

enum PngFilter : std::uint8_t { unfiltered, from_left, from_above, from_average, from_paeth };

std::uint8_t byte_distance(std::uint8_t a, std::uint8_t b) {
    return static_cast<std::uint8_t>((a > b ? a : b) - (a > b ? b : a));
}

std::uint8_t byte_mask(bool condition) {
    return condition ? 0xFF : 0;
}

// In bytes and without branches. Paeth's rule takes whichever neighbour is nearest to left + above - corner, which
// can be the corner only where that lies between the other two.
std::uint8_t predict_byte(std::uint8_t filter, std::uint8_t left, std::uint8_t above, std::uint8_t corner) {
    const std::uint8_t miss_left = byte_distance(above, corner);
    const std::uint8_t miss_above = byte_distance(left, corner);
    const std::uint8_t between = byte_mask(above >= corner) ^ byte_mask(left >= corner);
    const auto miss_corner = static_cast<std::uint8_t>(byte_distance(miss_left, miss_above) | ~between);
    const std::uint8_t other = miss_above <= miss_corner ? above : corner;
    const std::uint8_t paeth = miss_left <= (miss_above <= miss_corner ? miss_above : miss_corner) ? left : other;
    const auto average = static_cast<std::uint8_t>((left + above) / 2);
    return (left & byte_mask(filter == from_left)) | (above & byte_mask(filter == from_above)) |
           (average & byte_mask(filter == from_average)) | (paeth & byte_mask(filter == from_paeth));
}

constexpr int png_band_rows = 32;

// `rows` holds the finished row above the band, then the band's own, each without its filter byte.
template <int pixel_bytes>
void unfilter_band(const std::vector<std::uint8_t*>& rows, std::ptrdiff_t width) {
    constexpr int lanes = png_band_rows * pixel_bytes;
    constexpr int run = 128;
    constexpr int history = 2;
    const auto count = static_cast<int>(rows.size());
    std::array<std::uint8_t, lanes> filters{};
    for (int lane = 0; lane < (count - 1) * pixel_bytes; ++lane) filters[lane] = rows[1 + lane / pixel_bytes][-1];

    // Step t holds pixel t - r of each row r. What lies left of a row's start stays zero, as the format asks.
    std::array<std::array<std::uint8_t, pixel_bytes + lanes>, history + run> steps{};
    for (std::ptrdiff_t first = 0; first < width + count; first += run) {
        const auto for_pixels = [&](int first_row, auto copy) {
            for (int r = first_row; r < count; ++r) {
                std::uint8_t* row = rows[r];
                const std::ptrdiff_t end = std::min(first + run - r, width);
                for (std::ptrdiff_t x = std::max<std::ptrdiff_t>(first - r, 0); x < end; ++x) {
                    copy(&steps[history + x + r - first][r * pixel_bytes], row + x * pixel_bytes);
                }
            }
        };
        for_pixels(0, [](std::uint8_t* step, const std::uint8_t* pixel) { std::memcpy(step, pixel, pixel_bytes); });
        for (int t = history; t < history + run; ++t) {
            for (int lane = 0; lane < lanes; ++lane) {
                steps[t][pixel_bytes + lane] += predict_byte(filters[lane], steps[t - 1][pixel_bytes + lane],
                                                             steps[t - 1][lane], steps[t - 2][lane]);
            }
        }
        for_pixels(1, [](const std::uint8_t* step, std::uint8_t* pixel) { std::memcpy(pixel, step, pixel_bytes); });
        std::copy_n(steps.end() - history, history, steps.begin());
    }
}

template <int pixel_bytes>
void unfilter_rows(std::uint8_t* rows, std::size_t row_bytes, std::size_t row_count) {
    std::vector<std::uint8_t> zeros(row_bytes);
    std::vector<std::uint8_t*> band{zeros.data()};
    for (std::size_t y = 0; y < row_count; ++y) {
        if (rows[y * row_bytes] > from_paeth)
            throw Error("this PNG is damaged: a row has an unknown filter; save or copy it again");
        band.push_back(rows + y * row_bytes + 1);
        if (band.size() <= png_band_rows && y + 1 < row_count) continue;
        unfilter_band<pixel_bytes>(band, static_cast<std::ptrdiff_t>(row_bytes - 1) / pixel_bytes);
        band.erase(band.begin(), band.end() - 1);
    }
}

}  // namespace

void unfilter_png(std::uint8_t* rows, std::size_t row_bytes, std::size_t row_count, int pixel_bytes) {
    constexpr std::array<decltype(&unfilter_rows<1>), 9> by_size{nullptr,          unfilter_rows<1>, unfilter_rows<2>,
                                                                 unfilter_rows<3>, unfilter_rows<4>, nullptr,
                                                                 unfilter_rows<6>, nullptr,          unfilter_rows<8>};
    by_size.at(pixel_bytes)(rows, row_bytes, row_count);
}

}  // namespace terrabake
