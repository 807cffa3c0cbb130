// Small files of each format, written byte by byte so that a test can say exactly what one holds.
#pragma once

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace terrabake::test {

inline std::string little(std::uint64_t value, int bytes) {
    std::string text;
    for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> 8 * i);
    return text;
}

inline std::string big(std::uint64_t value, int bytes) {
    const std::string text = little(value, bytes);
    return {text.rbegin(), text.rend()};
}

inline std::string float_bytes(const std::vector<float>& values) {
    std::string text;
    for (const float value : values) text += little(std::bit_cast<std::uint32_t>(value), 4);
    return text;
}

inline std::string png_chunk(const std::string& type, const std::string& content) {
    const std::string body = type + content;
    return big(content.size(), 4) + body + big(libdeflate_crc32(0, body.data(), body.size()), 4);
}

inline std::string deflated(const std::string& bytes) {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
    std::string out(libdeflate_zlib_compress_bound(compressor, bytes.size()), '\0');
    out.resize(libdeflate_zlib_compress(compressor, bytes.data(), bytes.size(), out.data(), out.size()));
    libdeflate_free_compressor(compressor);
    return out;
}

struct PngFile {
    enum Type { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

    int width = 2;
    int height = 2;
    std::vector<int> values;  ///< Channels interleaved.
    int bits = 8;
    Type type = grey;
    bool interlaced = false;
    std::string chunks;  ///< Put before the pixels.

    int channels() const { return type == rgb ? 3 : type == grey_alpha ? 2 : type == rgba ? 4 : 1; }

    std::string header() const {
        return "\x89PNG\r\n\x1A\n" +
               png_chunk("IHDR", big(width, 4) + big(height, 4) + big(bits, 1) + big(type, 1) + big(interlaced, 3));
    }

    /// The rows take the five filters in turn, and the pixels are split between two chunks.
    std::string bytes() const {
        using Pass = std::array<int, 4>;
        const std::vector<Pass> adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                      {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
        std::string rows;
        int filter = 0;
        for (const auto& [left, top, step_x, step_y] : interlaced ? adam7 : std::vector<Pass>{{0, 0, 1, 1}}) {
            std::string above;
            for (int y = top; y < height && left < width; y += step_y) {
                const std::string row = packed_row(y, left, step_x);
                above.resize(row.size());
                rows += filtered(row, above, filter++ % 5);
                above = row;
            }
        }
        const std::string data = deflated(rows);
        return header() + chunks + png_chunk("IDAT", data.substr(0, 5)) + png_chunk("IDAT", data.substr(5)) +
               png_chunk("IEND", "");
    }

    std::string packed_row(int y, int left, int step) const {
        std::string row;
        int used = 0;
        for (int x = left; x < width; x += step) {
            for (int channel = 0; channel < channels(); ++channel, used += bits) {
                const int value = values.at((y * width + x) * channels() + channel);
                if (used % 8 == 0) row += bits >= 8 ? big(value, bits / 8) : big(0, 1);
                if (bits < 8) row.back() = static_cast<char>(row.back() | value << (8 - bits - used % 8));
            }
        }
        return row;
    }

    std::string filtered(const std::string& row, const std::string& above, int filter) const {
        const std::size_t pixel = (channels() * bits + 7) / 8;
        std::string out = big(filter, 1);
        for (std::size_t i = 0; i < row.size(); ++i) {
            const int a = i < pixel ? 0 : row[i - pixel] & 0xFF;
            const int b = above[i] & 0xFF;
            const int c = i < pixel ? 0 : above[i - pixel] & 0xFF;
            const auto miss = [&](int neighbour) { return std::abs(a + b - c - neighbour); };
            const int paeth = miss(a) <= miss(b) && miss(a) <= miss(c) ? a : miss(b) <= miss(c) ? b : c;
            out += static_cast<char>(row[i] - std::array{0, a, b, (a + b) / 2, paeth}[filter]);
        }
        return out;
    }
};

/// An uncompressed little-endian TIFF of one strip.
struct TiffFile {
    enum Format { whole = 1, with_sign = 2, floating = 3 };

    int width = 3;
    int height = 2;
    std::string pixels;
    int bits = 32;
    Format format = floating;
    int bands = 1;                  ///< Grey, grey and alpha, or RGB.
    std::vector<double> transform;  ///< West, cell width, north, cell height (negative for north up).
    int epsg = 0;
    std::string nodata;
    std::string metadata;  ///< GDAL's XML items.

    std::string bytes() const {
        struct Field {
            int type;
            std::size_t count;
            std::string content;
        };
        const auto numbers = [](int type, const std::vector<double>& values) {
            Field field{type, values.size(), ""};
            for (const double value : values) {
                field.content += type == 12 ? little(std::bit_cast<std::uint64_t>(value), 8)
                                            : little(static_cast<std::uint64_t>(value), type == 3 ? 2 : 4);
            }
            return field;
        };
        const auto one = [&](double value) { return numbers(4, {value}); };
        const auto text = [](const std::string& value) { return Field{2, value.size() + 1, value + '\0'}; };
        std::map<int, Field> fields{
            {256, one(width)}, {257, one(height)}, {258, one(bits)},   {262, one(bands == 3 ? 2 : 1)},
            {273, one(1024)},  {277, one(bands)},  {278, one(height)}, {279, one(static_cast<double>(pixels.size()))},
            {339, one(format)}};
        if (const std::vector<double>& t = transform; !t.empty()) {
            fields[34264] = numbers(12, {t[1], 0, 0, t[0], 0, t[3], 0, t[2], 0, 0, 0, 0, 0, 0, 0, 1});
        }
        if (bands == 2) fields[338] = one(2);
        const bool degrees = epsg == 4326;
        if (epsg != 0) {
            fields[34735] =
                numbers(3, {1, 1, 0, 2, 1024, 0, 1, degrees ? 2.0 : 1.0, degrees ? 2048.0 : 3072.0, 0, 1, 1.0 * epsg});
        }
        if (!metadata.empty()) fields[42112] = text("<GDALMetadata>" + metadata + "</GDALMetadata>");
        if (!nodata.empty()) fields[42113] = text(nodata);

        std::string file = "II" + little(42, 2) + little(8, 4) + little(fields.size(), 2);
        std::string long_contents;
        for (const auto& [tag, field] : fields) {
            const bool fits = field.content.size() <= 4;
            file += little(tag, 2) + little(field.type, 2) + little(field.count, 4);
            file += fits ? (field.content + little(0, 4)).substr(0, 4) : little(256 + long_contents.size(), 4);
            if (!fits) long_contents += field.content;
        }
        file.resize(256);
        file += long_contents;
        file.resize(1024);
        return file + pixels;
    }
};

/// Uncompressed floats, with planes by channel name. With `tile`, in square tiles of that side.
inline std::string exr_file(int width, int height, const std::map<std::string, std::vector<float>>& planes,
                            bool bottom_first = false, int tile = 0) {
    const auto attribute = [](const std::string& name, const std::string& type, const std::string& value) {
        return name + '\0' + type + '\0' + little(value.size(), 4) + value;
    };
    std::string channels;
    for (const auto& [name, plane] : planes) channels += name + '\0' + little(2, 8) + little(1, 4) + little(1, 4);
    const std::string window = little(0, 8) + little(width - 1, 4) + little(height - 1, 4);
    std::string file = "v/1\x01" + little(tile > 0 ? 0x202 : 2, 4) + attribute("channels", "chlist", channels + '\0') +
                       attribute("compression", "compression", little(0, 1)) +
                       attribute("dataWindow", "box2i", window) + attribute("displayWindow", "box2i", window) +
                       attribute("lineOrder", "lineOrder", little(bottom_first, 1)) +
                       attribute("pixelAspectRatio", "float", float_bytes({1})) +
                       attribute("screenWindowCenter", "v2f", float_bytes({0, 0})) +
                       attribute("screenWindowWidth", "float", float_bytes({1}));
    if (tile > 0) file += attribute("tiles", "tiledesc", little(tile, 4) + little(tile, 5));
    file += '\0';

    std::vector<std::string> blocks;
    const int block_width = tile > 0 ? tile : width;
    const int block_height = tile > 0 ? tile : 1;
    for (int top = 0; top < height && !planes.begin()->second.empty(); top += block_height) {
        for (int left = 0; left < width; left += block_width) {
            std::string data;
            for (int y = top; y < std::min(top + block_height, height); ++y) {
                for (const auto& [name, plane] : planes) {
                    for (int x = left; x < std::min(left + block_width, width); ++x)
                        data += float_bytes({plane[y * width + x]});
                }
            }
            blocks.push_back(tile > 0 ? little(left / tile, 4) + little(top / tile, 4) + little(0, 8) : little(top, 4));
            blocks.back() += little(data.size(), 4) + data;
        }
    }
    std::string body;
    std::vector<std::size_t> offsets(blocks.size());
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const std::size_t block = bottom_first ? blocks.size() - 1 - i : i;
        offsets[block] = file.size() + 8 * blocks.size() + body.size();
        body += blocks[block];
    }
    for (const std::size_t offset : offsets) file += little(offset, 8);
    return file + body;
}

/// Eight bits with a grey palette. `rows` is the pixel data as stored, bottom row first.
inline std::string bmp_file(int width, int height, const std::string& rows, bool run_length = false) {
    std::string palette;
    for (int i = 0; i < 256; ++i) palette += little(0x010101 * i, 4);
    const std::size_t offset = 54 + palette.size();
    return "BM" + little(offset + rows.size(), 8) + little(offset, 4) + little(40, 4) + little(width, 4) +
           little(height, 4) + little(1, 2) + little(8, 2) + little(run_length, 4) + little(rows.size(), 4) +
           little(0, 8) + little(256, 8) + palette + rows;
}

/// Eight-bit grey. `rows` is the pixel data as stored.
inline std::string tga_file(int width, int height, const std::string& rows, bool run_length = false,
                            int descriptor = 0) {
    return little(0, 2) + little(run_length ? 11 : 3, 2) + little(0, 8) + little(width, 2) + little(height, 2) +
           little(8, 1) + little(descriptor, 1) + rows;
}

}  // namespace terrabake::test
