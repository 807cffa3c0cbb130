// JPEG, BMP and TGA through stb_image. It pads a cut file with zeros and allocates whatever a header claims, so each
// file's length is first held against its header.
#include "read/images.h"

#include <fmt/format.h>
#include <stb_image.h>

#include <bit>
#include <cstdlib>

namespace terrabake {
namespace {

void check_tga_packets(Bytes file, std::uint64_t offset, std::int64_t pixels, std::uint64_t pixel_bytes) {
    while (pixels > 0) {
        const std::uint32_t packet = big_endian_at(file, offset, 1);
        const std::uint32_t count = (packet & 0x7F) + 1;
        offset += 1 + pixel_bytes * (packet & 0x80 ? 1 : count);
        pixels -= count;
    }
    part_of(file, 0, offset);
}

}  // namespace

Pixels decode_with_stb(Bytes file, const std::string& format, int channels) {
    const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const auto size = static_cast<int>(file.size());
    Pixels pixels{.format = format,
                  .bits = stbi_is_16_bit_from_memory(bytes, size) ? 16 : 8,
                  .big_endian = std::endian::native == std::endian::big};
    void* data = nullptr;
    if (pixels.bits == 16) {
        data = stbi_load_16_from_memory(bytes, size, &pixels.width, &pixels.height, &pixels.channels, channels);
    } else {
        data = stbi_load_from_memory(bytes, size, &pixels.width, &pixels.height, &pixels.channels, channels);
    }
    if (!data) {
        const char* reason = stbi_failure_reason();
        throw Error(fmt::format("this {} is damaged, or of a kind that is not read ({}); save it again as a plain PNG",
                                format, reason ? reason : "no reason given"));
    }
    pixels.data.reset(static_cast<std::uint8_t*>(data), stbi_image_free);
    if (channels != 0) pixels.channels = channels;
    pixels.row_bytes = static_cast<std::size_t>(pixels.width) * pixels.channels * (pixels.bits / 8);
    return pixels;
}

Pixels decode_jpeg(Bytes file, const SizeCheck& check_size) {
    constexpr std::uint32_t start_of_scan = 0xFFDA;
    std::uint64_t offset = 2;
    std::uint64_t pixels = 0;
    for (std::uint32_t marker = 0; (marker = big_endian_at(file, offset, 2)) != start_of_scan;) {
        if (marker < 0xFF01 || marker == 0xFFFF) {
            ++offset;
            continue;
        }
        const bool starts_frame = marker >= 0xFFC0 && marker <= 0xFFC2;
        if (starts_frame) {
            const std::uint32_t height = big_endian_at(file, offset + 5, 2);
            const std::uint32_t width = big_endian_at(file, offset + 7, 2);
            check_size(width, height);
            pixels = std::uint64_t{width} * height;
        }
        offset += 2 + big_endian_at(file, offset + 2, 2);
    }
    // A block of 64 pixels takes at least one bit.
    const bool ends = text_of(file).find("\xFF\xD9", offset) != std::string_view::npos;
    if (!ends || pixels > (file.size() - offset) * 8 * 64) refuse_cut_file();
    return decode_with_stb(file, "JPEG", 0);
}

std::optional<Pixels> decode_bmp(Bytes file, const SizeCheck& check_size) {
    const std::uint32_t pixel_offset = little_endian_at(file, 10, 4);
    const bool is_os2 = little_endian_at(file, 14, 4) == 12;
    const auto side = [&](int number) -> std::int64_t {
        if (is_os2) return little_endian_at(file, 18 + 2 * number, 2);
        return std::abs(std::int64_t{static_cast<std::int32_t>(little_endian_at(file, 18 + 4 * number, 4))});
    };
    check_size(side(0), side(1));
    const std::uint32_t bits = little_endian_at(file, is_os2 ? 24 : 28, 2);
    const std::uint32_t compression = is_os2 ? 0 : little_endian_at(file, 30, 4);
    if (compression == 1 || compression == 2) {
        // A run takes two bytes, and covers at most 255 pixels.
        part_of(file, pixel_offset, std::max<std::uint64_t>(little_endian_at(file, 34, 4), side(0) * side(1) / 128));
        part_of(file, 0, little_endian_at(file, 2, 4));
        return std::nullopt;
    }
    part_of(file, pixel_offset, (side(0) * bits + 31) / 32 * 4 * side(1));
    // stb_image reads no run-length coding, and loses the last colours of an OS/2 palette.
    if (is_os2) return std::nullopt;
    return decode_with_stb(file, "BMP", 0);
}

Pixels decode_tga(Bytes file, const SizeCheck& check_size) {
    constexpr std::uint64_t header_bytes = 18;
    constexpr std::uint32_t run_length_coded = 8;
    constexpr std::uint32_t right_to_left = 0x10;
    const auto field = [&](int offset, int bytes) { return little_endian_at(file, offset, bytes); };
    const std::uint32_t colour_type = field(2, 1) & ~run_length_coded;
    if (field(1, 1) > 1 || colour_type < 1 || colour_type > 3) throw Error("it is not a TGA; correct its extension");
    check_size(field(12, 2), field(14, 2));
    if ((field(17, 1) & right_to_left) != 0 || (colour_type == 1 && field(3, 2) != 0)) {
        throw Error("a TGA that runs right to left, or whose palette does not start at 0, is not read; save it as PNG");
    }
    const std::uint64_t offset = header_bytes + field(0, 1) + field(1, 1) * field(5, 2) * ((field(7, 1) + 7) / 8);
    const std::int64_t pixels = std::int64_t{field(12, 2)} * field(14, 2);
    const std::uint64_t pixel_bytes = (field(16, 1) + 7) / 8;
    if ((field(2, 1) & run_length_coded) != 0) {
        check_tga_packets(file, offset, pixels, pixel_bytes);
    } else {
        part_of(file, offset, pixels * pixel_bytes);
    }
    return decode_with_stb(file, "TGA", 0);
}

}  // namespace terrabake
