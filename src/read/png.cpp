// PNG (ISO/IEC 15948). stb_image checks no checksum, so every file is first verified and inflated with libdeflate.
// Plain 8- and 16-bit rows, which is what large heightmaps are, are then unfiltered where they lie, at a fraction of
// stb_image's time and memory. Palettes, packed bits, colour keys and interlacing are left to stb_image.
#include <fmt/format.h>
#include <libdeflate.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <new>
#include <vector>

#include "platform/process.h"
#include "read/images.h"
#include "read/png_filters.h"
#include "read/png_layout.h"

namespace terrabake {
namespace {

constexpr std::uint64_t best_deflate_ratio = 1032;

struct PngLayout : PngHeader {
    bool transparency = false;
    Bytes colours;
    std::vector<Bytes> data;
};

PngLayout verify_png_chunks(Bytes file, const SizeCheck& check_size) {
    PngLayout png;
    for (std::uint64_t offset = png_signature_bytes;;) {
        const std::uint64_t length = big_endian_at(file, offset, 4);
        const Bytes chunk = part_of(file, offset + 4, 4 + length);
        if (libdeflate_crc32(0, chunk.data(), chunk.size()) != big_endian_at(file, offset + 8 + length, 4)) {
            refuse_png_chunk(offset);
        }
        const std::string_view type = text_of(chunk.first(4));
        if ((type == "IHDR") != (offset == png_signature_bytes)) refuse_png("its header is out of place");
        if (type == "IHDR") {
            png = {read_png_header(chunk.subspan(4))};
            check_size(png.width, png.height);
        }
        if (type == "PLTE") png.colours = chunk.subspan(4);
        if (type == "tRNS") png.transparency = true;
        if (type == "IDAT") png.data.push_back(chunk.subspan(4));
        if (type == "IEND") return png;
        offset += 12 + length;
    }
}

// The sizes of the images that are stored one after another: the whole, or the passes of Adam7.
std::vector<std::array<std::uint64_t, 2>> png_passes(const PngLayout& png) {
    if (!png.interlaced) return {{png.width, png.height}};
    constexpr std::array<std::array<std::uint64_t, 4>, 7> starts_and_steps{
        {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}};
    std::vector<std::array<std::uint64_t, 2>> passes;
    for (const auto& [x, y, step_x, step_y] : starts_and_steps) {
        if (png.width > x && png.height > y) {
            passes.push_back({(png.width - x + step_x - 1) / step_x, (png.height - y + step_y - 1) / step_y});
        }
    }
    return passes;
}

// The data chunks are first joined at the front of `scratch`, which may be the file itself.
std::shared_ptr<std::uint8_t> inflate_png(const PngLayout& png, std::span<std::byte> scratch) {
    std::uint64_t deflated_bytes = 0;
    for (const Bytes part : png.data) deflated_bytes += part.size();
    std::uint64_t inflated_bytes = 0;
    for (const auto& [width, height] : png_passes(png)) inflated_bytes += png.row_bytes(width) * height;
    check_png_claim(png, inflated_bytes, deflated_bytes);

    auto end = scratch.begin();
    for (const Bytes part : png.data) end = std::copy(part.begin(), part.end(), end);
    std::shared_ptr<std::uint8_t> inflated = pixel_buffer(inflated_bytes);
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    // Inflating cannot be split, but a quarter of its time would go on page faults. Damage stops the prefaulting too.
    static constexpr std::uint64_t step = 1 << 20;
    std::atomic<bool> is_over = false;
    tbb::task_group ahead;
    if (inflated_bytes > step) {
        ahead.run([&] {
            for (std::uint64_t done = 0; done < inflated_bytes && !is_over; done += step) {
                platform::prefault({inflated.get() + done, std::min(step, inflated_bytes - done)});
            }
        });
    }
    const libdeflate_result result = libdeflate_zlib_decompress(inflater.get(), scratch.data(), deflated_bytes,
                                                                inflated.get(), inflated_bytes, nullptr);
    is_over = true;
    ahead.wait();
    if (result != LIBDEFLATE_SUCCESS) refuse_png_pixels();
    return inflated;
}

// stb_image looks up an index past the palette's end in memory that it never wrote.
void check_palette_indices(const PngLayout& png, std::uint8_t* rows) {
    const std::size_t colours = png.colours.size() / 3;
    if (colours >= std::size_t{1} << png.bits) return;
    for (const auto& [width, height] : png_passes(png)) {
        const std::size_t row_bytes = png.row_bytes(width);
        unfilter_png(rows, row_bytes, height, 1);
        for (std::uint64_t y = 0; y < height; ++y, rows += row_bytes) {
            for (std::uint64_t bit = 0; bit < width * png.bits; bit += png.bits) {
                const std::size_t index = rows[1 + bit / 8] >> (8 - png.bits - bit % 8) & ((1U << png.bits) - 1);
                if (index >= colours) refuse_png("a pixel is outside its palette");
            }
        }
    }
}

}  // namespace

void refuse_png(std::string_view cause) {
    throw Error(fmt::format("this PNG is damaged: {}; save or copy it again", cause));
}

PngHeader read_png_header(Bytes chunk) {
    PngHeader png;
    constexpr std::array channels_of_type{1, 0, 3, 1, 2, 0, 4};
    png.width = big_endian_at(chunk, 0, 4);
    png.height = big_endian_at(chunk, 4, 4);
    png.bits = static_cast<int>(big_endian_at(chunk, 8, 1));
    const std::uint32_t type = big_endian_at(chunk, 9, 1);
    const std::uint32_t methods = big_endian_at(chunk, 10, 3);
    png.channels = type < channels_of_type.size() ? channels_of_type[type] : 0;
    png.palette = type == 3;
    png.interlaced = methods == 1;
    const bool packed = png.channels == 1 && (png.bits == 1 || png.bits == 2 || png.bits == 4);
    const bool whole = png.bits == 8 || (png.bits == 16 && !png.palette);
    if (png.channels == 0 || methods > 1 || !(packed || whole)) refuse_png("its header is not valid");
    return png;
}

void check_png_claim(const PngHeader& png, std::uint64_t inflated_bytes, std::uint64_t deflated_bytes) {
    if (inflated_bytes <= deflated_bytes * best_deflate_ratio) return;
    refuse_png(fmt::format("it is too short for the {} x {} pixels that it claims", png.width, png.height));
}

void refuse_png_chunk(std::uint64_t offset) {
    refuse_png(fmt::format("the chunk at byte {} fails its checksum", offset));
}

void refuse_png_pixels() {
    refuse_png("its pixels fail their checksum or do not match its size");
}

Pixels decode_png(std::vector<std::byte> file, const SizeCheck& check_size, Heightfield* blank) {
    const PngLayout png = verify_png_chunks(file, check_size);
    if (png.palette || png.bits < 8 || png.interlaced || png.transparency) {
        std::vector<std::byte> scratch(file.size());
        std::shared_ptr<std::uint8_t> rows = inflate_png(png, scratch);
        if (png.palette) check_palette_indices(png, rows.get());
        rows.reset();
        scratch = std::vector<std::byte>();
        const int channels = png.palette ? 3 : png.channels;
        Pixels pixels = decode_with_stb(file, "PNG", channels + (png.transparency ? channels % 2 : 0));
        if (!png.palette) pixels.bits = png.bits;
        return pixels;
    }

    const std::shared_ptr<std::uint8_t> rows = inflate_png(png, file);
    file = std::vector<std::byte>();
    const std::size_t row_bytes = png.row_bytes(png.width);
    // Each takes about as long as the other, and neither can be split.
    tbb::parallel_invoke([&] { unfilter_png(rows.get(), row_bytes, png.height, png.channels * png.bits / 8); },
                         [&] {
                             if (blank) *blank = blank_field(png.width, png.height);
                         });
    return {.format = "PNG",
            .width = static_cast<int>(png.width),
            .height = static_cast<int>(png.height),
            .channels = png.channels,
            .bits = png.bits,
            .big_endian = true,
            .row_bytes = row_bytes,
            .data = {rows, rows.get() + 1}};
}

}  // namespace terrabake
