#include "tbk/picture/picture.h"

#include <webp/decode.h>

#include <algorithm>
#include <cmath>

#include "tbk/picture/mip_chain.h"
#include "tbk/picture/rim.h"
#include "tbk/picture/wavelet.h"
#include "tbk/rules.h"

namespace terrabake::tbk {
namespace {

void read_channel(ByteReader& in, Image& image, std::size_t channel, bool has_rim = false) {
    Plane plane = read_plane(in, image.width, image.height);
    if (has_rim) read_rim(in, plane);
    constexpr std::int32_t unit = 1 << byte_fraction_bits;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        image.pixels[i][channel] =
            static_cast<std::uint8_t>((std::clamp(plane.values[i], 0, 255 * unit) + unit / 2) / unit);
    }
}

void read_webp(ByteReader& in, Image& image, ForEach for_each) {
    const std::vector<std::array<int, 4>> bands = webp_bands(image);
    std::vector<std::span<const std::byte>> files(bands.size());
    for (std::span<const std::byte>& file : files) file = in.take_list();
    for_each(static_cast<int>(bands.size()), [&](int band) {
        const auto [left, top, width, height] = bands[band];
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(files[band].data());
        std::array<int, 2> size{};
        require(WebPGetInfo(bytes, files[band].size(), &size[0], &size[1]) != 0 && size == std::array{width, height},
                "a picture has the wrong size");
        const std::size_t stride = sizeof(Rgba8) * image.width;
        require(WebPDecodeRGBAInto(bytes, files[band].size(), image.at(left, top).data(),
                                   stride * (height - 1) + sizeof(Rgba8) * width, static_cast<int>(stride)) != nullptr,
                "a picture does not decode");
    });
}

}  // namespace

std::vector<std::array<int, 4>> webp_bands(const Image& image) {
    std::vector<std::array<int, 4>> bands;
    for (int top = 0; top < image.height; top += webp_band_rows) {
        for (int left = 0; left < image.width; left += webp_band_columns) {
            bands.push_back({left, top, std::min(webp_band_columns, image.width - left),
                             std::min(webp_band_rows, image.height - top)});
        }
    }
    return bands;
}

PictureHeader read_picture_header(ByteReader& in) {
    PictureHeader header;
    transfer_picture_header(in, header);
    require(header.levels > 0 && header.channels <= ChannelCoding::rimmed_planes, "a picture's coding is unknown");
    if (const char* fault = texture_shape_fault({header.format, header.width, header.height}, header.levels))
        damaged(fault);
    return header;
}

Memory memory_for(const PictureHeader& header) {
    const std::uint64_t pixels = std::uint64_t{header.width} * header.height;
    return {bytes_with_mips(header.format, header.width, header.height),
            pixels * (header.channels == ChannelCoding::webp ? 6 : 16)};
}

std::vector<Image> read_picture_levels(ByteReader& in, const PictureHeader& header, ForEach for_each) {
    std::vector<Image> levels(header.levels);
    for (std::size_t level = 0; level < levels.size(); ++level) {
        Image& image = levels[level];
        image.width = std::max(static_cast<int>(header.width >> level), 1);
        image.height = std::max(static_cast<int>(header.height >> level), 1);
        image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
        const bool has_rim = header.channels == ChannelCoding::rimmed_planes;
        if (header.channels == ChannelCoding::planes || has_rim) {
            read_channel(in, image, 0, has_rim);
            if (header.format == TextureFormat::bc5) read_channel(in, image, 1, has_rim);
        } else {
            read_webp(in, image, for_each);
            if (header.channels == ChannelCoding::webp_and_plane) read_channel(in, image, 3);
        }
    }
    return levels;
}

std::array<float, 2> ReliefSlopes::rises_at(const Image& colour, int x, int y) {
    const auto before = [](int at, int side) { return (at == 0 ? side : at) - 1; };
    const auto after = [](int at, int side) { return at + 1 == side ? 0 : at + 1; };
    return {static_cast<float>(colour.at(after(x, colour.width), y)[3] - colour.at(before(x, colour.width), y)[3]),
            static_cast<float>(colour.at(x, after(y, colour.height))[3] - colour.at(x, before(y, colour.height))[3])};
}

std::array<float, 2> ReliefSlopes::normal_at(const Image& colour, int x, int y) const {
    const std::array<float, 2> rises = rises_at(colour, x, y);
    const float right = gains[0] * rises[0];
    const float up = gains[1] * rises[1];
    const float length = std::sqrt(1 + right * right + up * up);
    return {right / length, up / length};
}

Memory ReliefSlopes::memory_for(const Image& colour) {
    return {bytes_with_mips(TextureFormat::bc5, colour.width, colour.height), 10 * colour.pixels.size()};
}

Texture ReliefSlopes::texture(const Image& colour, ForEach for_each) const {
    std::vector<Image> levels{colour};
    for_each(colour.height, [&](int y) {
        for (int x = 0; x < colour.width; ++x) {
            const auto [right, up] = normal_at(colour, x, y);
            levels[0].at(x, y) = {signed_byte(right), signed_byte(up), 0, 255};
        }
    });
    return texture_with_mips(std::move(levels), TextureFormat::bc5, for_each);
}

}  // namespace terrabake::tbk
