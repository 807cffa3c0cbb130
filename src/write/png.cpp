// stb_image_write has no 16 bits, and libdeflate is several times as fast as its compressor.
#include "write/png.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

#include "write/exports.h"

namespace terrabake {
namespace {

struct PngLayout {
    int width;
    int height;
    int channels;
    int sample_bytes;
};

std::string big_endian_word(std::size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

void append_png_chunk(std::string& file, std::string_view type, std::string_view content) {
    file += big_endian_word(content.size());
    const std::size_t start = file.size();
    file.append(type).append(content);
    file += big_endian_word(libdeflate_crc32(0, &file[start], file.size() - start));
}

int paeth_guess(int left, int above, int corner) {
    const int from_left = std::abs(above - corner);
    const int from_above = std::abs(left - corner);
    const int from_corner = std::abs(left + above - 2 * corner);
    const int other = from_above <= from_corner ? above : corner;
    return from_left <= std::min(from_above, from_corner) ? left : other;
}

/// `fill(y, bytes)` gives a row's samples. Every row takes Paeth's filter, which suits heights and photographs alike.
template <class Fill>
std::vector<std::uint8_t> filtered_rows(const PngLayout& layout, Fill fill) {
    const auto pixel = static_cast<std::size_t>(layout.channels) * layout.sample_bytes;
    const std::size_t length = pixel * layout.width;
    std::vector<std::uint8_t> filtered((length + 1) * layout.height);
    // Each begins with a pixel of zeros.
    std::vector<std::vector<std::uint8_t>> rows(2, std::vector<std::uint8_t>(pixel + length));
    for (int y = 0; y < layout.height; ++y) {
        std::uint8_t* row = rows[y % 2].data();
        const std::uint8_t* above = rows[1 - y % 2].data();
        std::uint8_t* out = &filtered[(length + 1) * y];
        fill(y, row + pixel);
        *out++ = 4;
        for (std::size_t i = 0; i < length; ++i) {
            out[i] = static_cast<std::uint8_t>(row[i + pixel] - paeth_guess(row[i], above[i + pixel], above[i]));
        }
    }
    return filtered;
}

std::string png_file(const PngLayout& layout, const std::vector<std::uint8_t>& filtered) {
    constexpr int effort = 5;
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(effort), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    std::string packed(libdeflate_zlib_compress_bound(compressor.get(), filtered.size()), '\0');
    packed.resize(
        libdeflate_zlib_compress(compressor.get(), filtered.data(), filtered.size(), packed.data(), packed.size()));

    const char colour_type = layout.channels == 1 ? 0 : layout.channels == 3 ? 2 : 6;
    std::string file = "\x89PNG\r\n\x1A\n";
    append_png_chunk(file, "IHDR",
                     big_endian_word(layout.width) + big_endian_word(layout.height) +
                         std::string{static_cast<char>(8 * layout.sample_bytes), colour_type, 0, 0, 0});
    // Some readers refuse a chunk of more than 8 MB.
    constexpr std::size_t chunk_bytes = 1 << 22;
    for (std::size_t start = 0; start < packed.size(); start += chunk_bytes) {
        append_png_chunk(file, "IDAT", std::string_view(packed).substr(start, chunk_bytes));
    }
    append_png_chunk(file, "IEND", "");
    return file;
}

}  // namespace

std::string encode_png(const Image& image, int channels) {
    const PngLayout layout{image.width, image.height, channels, 1};
    const auto fill = [&](int y, std::uint8_t* bytes) {
        for (int x = 0; x < image.width; ++x) {
            for (int channel = 0; channel < channels; ++channel) *bytes++ = image.at(x, y)[channel];
        }
    };
    return png_file(layout, filtered_rows(layout, fill));
}

std::string encode_png(const Image& image) {
    const bool opaque = std::ranges::all_of(image.pixels, [](const Rgba8& pixel) { return pixel[3] == 255; });
    return encode_png(image, opaque ? 3 : 4);
}

std::string encode_png(std::span<const std::uint16_t> samples, int width, int height) {
    const PngLayout layout{width, height, 1, 2};
    const auto fill = [&](int y, std::uint8_t* bytes) {
        for (const std::uint16_t sample : samples.subspan(static_cast<std::size_t>(y) * width, width)) {
            *bytes++ = static_cast<std::uint8_t>(sample >> 8);
            *bytes++ = static_cast<std::uint8_t>(sample);
        }
    };
    return png_file(layout, filtered_rows(layout, fill));
}

void write_png(std::ostream& out, const Image& image) {
    out << encode_png(image);
}

}  // namespace terrabake
