#include "tbk/encode/pictures.h"

#include <webp/encode.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>
#include <optional>

#include "tbk/encode/in_parallel.h"
#include "tbk/encode/planes.h"
#include "tbk/picture/mip_chain.h"
#include "tbk/picture/picture.h"
#include "tbk/stored_form.h"

namespace terrabake {
namespace tbk {
namespace {

constexpr float webp_quality = 84;

// Wavelet steps, in 255ths.
constexpr double data_step = 1.5;
constexpr double far_data_step = 6;
constexpr double coarse_step = 11;
constexpr double relief_step = 26;

struct PlaneQuality {
    Keep keep = Keep::values;
    double step = data_step;
    std::optional<int> rim_bits;  ///< Of a byte, that an exact rim leaves out.
};

Bytes encode_webp(const Image& image, const std::array<int, 4>& band, bool with_alpha) {
    const auto [left, top, width, height] = band;
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriter memory;
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) throw std::bad_alloc();
    WebPMemoryWriterInit(&memory);
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> picture_owner(&picture, WebPPictureFree);
    const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> memory_owner(&memory, WebPMemoryWriterClear);
    config.quality = webp_quality;
    // A larger picture is worth the time of a thorough search less.
    config.method = image.pixels.size() <= 1 << 20 ? 4 : 2;
    config.filter_strength = 20;  // Grain is wanted, and a strong filter wipes it out.
    config.exact = 1;             // Filtering reads the colours under clear pixels.
    picture.width = width;
    picture.height = height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &memory;
    const auto import = with_alpha ? WebPPictureImportRGBA : WebPPictureImportRGBX;
    // With a size and settings that are in range, only memory can fail.
    if (import(&picture, image.at(left, top).data(), static_cast<int>(sizeof(Rgba8)) * image.width) == 0 ||
        WebPEncode(&config, &picture) == 0) {
        throw std::bad_alloc();
    }
    const auto* bytes = reinterpret_cast<const std::byte*>(memory.mem);
    return {bytes, bytes + memory.size};
}

void write_webp(ByteWriter& out, const Image& image, bool with_alpha) {
    const std::vector<std::array<int, 4>> bands = webp_bands(image);
    std::vector<Bytes> files(bands.size());
    in_parallel(static_cast<int>(bands.size()), [&](int i) { files[i] = encode_webp(image, bands[i], with_alpha); });
    for (const Bytes& file : files) out.list(file);
}

void write_channel(ByteWriter& out, const Image& image, std::size_t channel, PlaneQuality quality) {
    Plane plane(image.width, image.height);
    std::ranges::transform(image.pixels, plane.values.begin(),
                           [&](const Rgba8& pixel) { return pixel[channel] << byte_fraction_bits; });
    const Plane exact = quality.rim_bits ? plane : Plane();
    const QuantisedPlane coded =
        quantise_bands(split_into_bands(std::move(plane)), quality.keep, quality.step * (1 << byte_fraction_bits));
    write_plane(out, coded);
    if (!quality.rim_bits) return;
    Plane lossy = reconstruct(coded);
    write_rim(out, lossy, exact, {.step_bits = static_cast<std::uint8_t>(byte_fraction_bits + *quality.rim_bits)});
}

// `first_level` receives the picture as it comes back.
Texture stored_texture(std::vector<Image> levels, TextureFormat format, ChannelCoding channels,
                       PlaneQuality quality = {}, Image* first_level = nullptr) {
    const PictureHeader header{format, channels, static_cast<std::uint8_t>(levels.size()),
                               static_cast<std::uint32_t>(levels[0].width),
                               static_cast<std::uint32_t>(levels[0].height)};
    ByteWriter body;
    for (const Image& level : levels) {
        if (channels == ChannelCoding::planes || channels == ChannelCoding::rimmed_planes) {
            write_channel(body, level, 0, quality);
            if (format == TextureFormat::bc5) write_channel(body, level, 1, quality);
        } else {
            const bool has_alpha = format == TextureFormat::bc3 || format == TextureFormat::bc3_srgb;
            write_webp(body, level, has_alpha && channels == ChannelCoding::webp);
            if (channels == ChannelCoding::webp_and_plane) write_channel(body, level, 3, quality);
        }
    }
    const Bytes coded = body.finish();
    levels.clear();
    ByteReader in(coded);
    levels = read_picture_levels(in, header, in_parallel);
    if (first_level != nullptr) *first_level = levels[0];
    Texture texture = texture_with_mips(std::move(levels), format, in_parallel);

    ByteWriter section;
    section(TextureCoding::picture);
    transfer_picture_header(section, header);
    section.append(coded);
    texture.stored = stored_form(section.finish(), memory_for(header), {&texture});
    return texture;
}

std::vector<Image> one_level(Image picture) {
    std::vector<Image> levels;
    levels.push_back(std::move(picture));
    return levels;
}

// The gains by which the relief gives these normals, if it does.
std::optional<ReliefSlopes> fit_slopes(const Image& colour, const Image& normal) {
    if (colour.width != normal.width || colour.height != normal.height) return std::nullopt;
    std::array<double, 2> products{};
    std::array<double, 2> rise_squares{};
    double lean_squares = 0;
    for (int y = 0; y < colour.height; ++y) {
        for (int x = 0; x < colour.width; ++x) {
            const std::array lean{(normal.at(x, y)[0] - 128) / 127.0, (normal.at(x, y)[1] - 128) / 127.0};
            const double upright = std::sqrt(std::max(1 - lean[0] * lean[0] - lean[1] * lean[1], 0.1));
            const std::array<float, 2> rises = ReliefSlopes::rises_at(colour, x, y);
            for (std::size_t axis = 0; axis < 2; ++axis) {
                products[axis] += lean[axis] / upright * rises[axis];
                rise_squares[axis] += rises[axis] * rises[axis];
                lean_squares += lean[axis] / upright * (lean[axis] / upright);
            }
        }
    }
    if (rise_squares[0] == 0 || rise_squares[1] == 0) return std::nullopt;
    const std::array gains{products[0] / rise_squares[0], products[1] / rise_squares[1]};
    if (gains[0] * products[0] + gains[1] * products[1] < 0.85 * lean_squares) return std::nullopt;
    return ReliefSlopes{{static_cast<float>(gains[0]), static_cast<float>(gains[1])}};
}

}  // namespace
}  // namespace tbk

Texture mipmapped_texture(Image picture, TextureFormat format) {
    return mipmapped_texture(tbk::one_level(std::move(picture)), format);
}

Texture mipmapped_texture(std::vector<Image> levels, TextureFormat format) {
    const bool is_data = format == TextureFormat::bc4 || format == TextureFormat::bc5;
    return tbk::stored_texture(std::move(levels), format,
                               is_data ? tbk::ChannelCoding::planes : tbk::ChannelCoding::webp);
}

Texture coarse_texture(Image picture) {
    using namespace tbk;
    return stored_texture(one_level(std::move(picture)), TextureFormat::bc4, ChannelCoding::planes,
                          {Keep::values, coarse_step});
}

Texture tile_texture(Image picture, TextureFormat format, bool is_far) {
    using namespace tbk;
    return stored_texture(one_level(std::move(picture)), format, ChannelCoding::rimmed_planes,
                          {Keep::values, is_far ? far_data_step : data_step, is_far ? 2 : 0});
}

Texture coarse_tile_texture(Image picture) {
    using namespace tbk;
    return stored_texture(one_level(std::move(picture)), TextureFormat::bc4, ChannelCoding::rimmed_planes,
                          {Keep::values, coarse_step, 4});
}

void set_layer_textures(Layer& layer, Image colour_and_relief, Image normal) {
    using namespace tbk;
    const std::optional<ReliefSlopes> slopes = fit_slopes(colour_and_relief, normal);
    Image relief;
    if (!colour_and_relief.pixels.empty()) {
        const bool is_flat = std::ranges::all_of(
            colour_and_relief.pixels, [&](const Rgba8& pixel) { return pixel[3] == colour_and_relief.pixels[0][3]; });
        layer.colour = stored_texture(one_level(std::move(colour_and_relief)), TextureFormat::bc3_srgb,
                                      is_flat ? ChannelCoding::webp : ChannelCoding::webp_and_plane,
                                      {Keep::slopes, relief_step}, slopes ? &relief : nullptr);
    }
    if (slopes) {
        layer.normal = slopes->texture(relief, in_parallel);
        ByteWriter section;
        section(TextureCoding::slopes_of_relief, slopes->gains);
        layer.normal.stored =
            stored_form(section.finish(), ReliefSlopes::memory_for(relief), {&layer.normal, &layer.colour});
    } else if (!normal.pixels.empty()) {
        layer.normal = stored_texture(one_level(std::move(normal)), TextureFormat::bc5, ChannelCoding::planes,
                                      {Keep::values, coarse_step});
    }
}

}  // namespace terrabake
