#include "read/pixels.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <limits>
#include <new>
#include <vector>

#include "core/colour.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// The stored values of one row, channels still interleaved.
void unpack_row(const Pixels& pixels, int y, float* values) {
    const std::uint8_t* row = pixels.data.get() + y * pixels.row_bytes;
    const std::size_t count = static_cast<std::size_t>(pixels.width) * pixels.channels;
    if (pixels.bits < 16) {
        const int stretch = 255 / ((1 << pixels.bits) - 1);
        for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(row[i]) / static_cast<float>(stretch);
    } else if (pixels.big_endian) {
        for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(row[2 * i] << 8 | row[2 * i + 1]);
    } else {
        for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(row[2 * i + 1] << 8 | row[2 * i]);
    }
}

// A packed height is offset + level * (65536 R + 256 G + B).
struct Packing {
    const char* name;
    double offset;
    double level;
};

Packing packing_of(Encoding encoding) {
    if (encoding == Encoding::terrain_rgb) return {"terrain-rgb", -10000, 0.1};
    if (encoding == Encoding::terrarium) return {"terrarium", -32768, 1.0 / 256};
    return {"rgb24", 0, 1};
}

// Sets each height to `height_of(const float* channels)`. Returns whether any pixel's colours differ.
template <class HeightOf>
bool map_pixels(const Pixels& pixels, Heightfield& field, HeightOf height_of) {
    std::atomic<bool> coloured = false;
    tbb::parallel_for(tbb::blocked_range(0, pixels.height), [&](const tbb::blocked_range<int>& rows) {
        std::vector<float> values(static_cast<std::size_t>(pixels.width) * pixels.channels);
        bool differ = false;
        for (int y = rows.begin(); y < rows.end(); ++y) {
            unpack_row(pixels, y, values.data());
            const float* pixel = values.data();
            for (int x = 0; x < pixels.width; ++x, pixel += pixels.channels) {
                field.at(x, y) = static_cast<float>(height_of(pixel));
                differ |= pixels.channels >= 3 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]);
            }
        }
        if (differ) coloured = true;
    });
    return coloured;
}

// Some engines leave the fourth byte of every pixel zero. A tile that is all void has one colour.
bool has_unused_alpha(const Pixels& pixels, const Heightfield& field) {
    if (pixels.is_alpha_unused) return *pixels.is_alpha_unused;
    if (pixels.channels != 4) return false;
    for (int y = 0; y < pixels.height; ++y) {
        const std::uint8_t* row = pixels.data.get() + y * pixels.row_bytes;
        for (int x = 0; x < pixels.width; ++x) {
            if (row[4 * x + 3] != 0) return false;
        }
    }
    return std::ranges::adjacent_find(field.heights, std::not_equal_to()) != field.heights.end();
}

void read_packed(const Pixels& pixels, Encoding encoding, Source& source) {
    const Packing packing = packing_of(encoding);
    if (pixels.channels < 3 || pixels.bits != 8) refuse_encoding(source.sample_type);
    map_pixels(pixels, source.field, [&](const float* pixel) {
        return packing.offset + packing.level * (pixel[0] * 65536.0 + pixel[1] * 256.0 + pixel[2]);
    });
    if (!has_unused_alpha(pixels, source.field)) void_transparent_pixels(pixels, source.field);
    source.sample_type += fmt::format(" as {}", packing.name);
    source.bits = 24;
    source.level = packing.level;
}

void read_channel(const Pixels& pixels, std::optional<Channel> channel, Heightfield& field, Remarks& remarks) {
    if (channel == Channel::a && pixels.channels % 2 != 0) refuse_missing_alpha();
    if (pixels.channels == 1) {
        tbb::parallel_for(0, pixels.height, [&](int y) { unpack_row(pixels, y, &field.at(0, y)); });
    } else if (channel == Channel::luma && pixels.channels >= 3) {
        map_pixels(pixels, field, [](const float* pixel) { return luma_of(pixel[0], pixel[1], pixel[2]); });
    } else {
        int index = pixels.channels >= 3 ? static_cast<int>(channel.value_or(Channel::r)) : 0;
        if (channel == Channel::a) index = pixels.channels - 1;
        const bool coloured = map_pixels(pixels, field, [index](const float* pixel) { return pixel[index]; });
        if (coloured && !channel) {
            remarks.warnings.emplace_back(
                "its channels differ, and red is read as height; if heights are packed into colours give "
                "--encoding terrain-rgb, terrarium or rgb24, or else choose with --channel");
        }
    }
}

}  // namespace

std::shared_ptr<std::uint8_t> pixel_buffer(std::size_t bytes) {
    auto* buffer = static_cast<std::uint8_t*>(std::malloc(bytes));
    if (!buffer) throw std::bad_alloc();
    return {buffer, std::free};
}

SizeCheck picture_size_check(std::int64_t longest_side) {
    return [longest_side](std::int64_t width, std::int64_t height) {
        if (std::min(width, height) >= 1 && std::max(width, height) <= longest_side) return;
        throw Error(fmt::format("it is {} x {} pixels, and a picture may have from 1 to {} on a side; resize it", width,
                                height, longest_side));
    };
}

void refuse_encoding(const std::string& sample_type) {
    throw Error(
        fmt::format("--encoding needs an 8-bit RGB image, and its samples are {}; leave --encoding out", sample_type));
}

void refuse_missing_alpha() {
    throw Error("it has no alpha channel for --channel a; choose r, g, b or luma");
}

Source heights_from_pixels(const Pixels& pixels, const ReadOptions& options, Remarks& remarks, Heightfield blank) {
    constexpr std::array layouts{"grey", "grey and alpha", "RGB", "RGBA"};
    Source source{.format = pixels.format,
                  .field = blank.heights.empty() ? blank_field(pixels.width, pixels.height) : std::move(blank),
                  .sample_type = fmt::format("{}-bit {}", pixels.bits, layouts.at(pixels.channels - 1)),
                  .bits = pixels.bits,
                  .level = 1};
    if (options.encoding == Encoding::grey) {
        read_channel(pixels, options.channel, source.field, remarks);
    } else {
        read_packed(pixels, options.encoding, source);
    }
    return source;
}

void void_transparent_pixels(const Pixels& pixels, Heightfield& field) {
    if (pixels.channels % 2 != 0) return;
    const std::size_t value_bytes = pixels.bits == 16 ? 2 : 1;
    const std::size_t pixel_bytes = value_bytes * pixels.channels;
    tbb::parallel_for(0, pixels.height, [&](int y) {
        const std::uint8_t* alpha = pixels.data.get() + y * pixels.row_bytes + pixel_bytes - value_bytes;
        for (int x = 0; x < pixels.width; ++x) {
            const std::uint8_t* value = alpha + x * pixel_bytes;
            if ((value[0] | value[value_bytes - 1]) == 0) field.at(x, y) = std::numeric_limits<float>::quiet_NaN();
        }
    });
}

Image picture_from_pixels(const Pixels& pixels) {
    Image image{pixels.width, pixels.height,
                std::vector<Rgba8>(static_cast<std::size_t>(pixels.width) * pixels.height)};
    const float scale = 1 / static_cast<float>((1 << pixels.bits) - 1);
    const auto byte = [scale](float value) { return to_byte(value * scale); };
    const int colour_step = pixels.channels >= 3 ? 1 : 0;
    std::vector<float> values(static_cast<std::size_t>(pixels.width) * pixels.channels);
    for (int y = 0; y < pixels.height; ++y) {
        unpack_row(pixels, y, values.data());
        const float* pixel = values.data();
        for (int x = 0; x < pixels.width; ++x, pixel += pixels.channels) {
            image.at(x, y) = {byte(pixel[0]), byte(pixel[colour_step]), byte(pixel[2 * colour_step]),
                              pixels.channels % 2 == 0 ? byte(pixel[pixels.channels - 1]) : std::uint8_t{255}};
        }
    }
    return image;
}

}  // namespace terrabake
