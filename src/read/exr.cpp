// OpenEXR through tinyexr.
#include <fmt/format.h>
#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "core/units.h"
#include "read/grids.h"
#include "read/pixels.h"

namespace terrabake {
namespace {

// More than any of the compressions that tinyexr reads can achieve.
constexpr std::uint64_t best_exr_ratio = 2048;

class ExrFile {
public:
    ExrFile() {
        InitEXRHeader(&header);
        InitEXRImage(&image);
    }
    ~ExrFile() {
        FreeEXRImage(&image);
        FreeEXRHeader(&header);
    }
    ExrFile(const ExrFile&) = delete;
    ExrFile& operator=(const ExrFile&) = delete;

    EXRHeader header;
    EXRImage image;
};

// `call` takes the place for tinyexr's message.
template <class Call>
void check_exr(Call call) {
    const char* message = nullptr;
    const int status = call(&message);
    const std::string reason = message ? std::string(message, std::strcspn(message, ".\n")) : "no reason given";
    if (message) FreeEXRErrorMessage(message);
    if (status == TINYEXR_SUCCESS) return;
    throw Error(
        fmt::format("this EXR is damaged, or of a kind that is not read ({}); save it again as one image "
                    "with ZIP or PIZ compression",
                    reason));
}

[[noreturn]] void refuse_exr(std::string_view cause) {
    throw Error(fmt::format("this EXR is damaged: {}; save or copy it again", cause));
}

// tinyexr asserts where it should refuse, and Debian builds it with assertions on.
void check_exr_attributes(Bytes file, bool tiled) {
    const std::map<std::string_view, std::size_t> sizes{
        {"tiles", 9},          {"compression", 1},      {"lineOrder", 1},          {"dataWindow", 16},
        {"displayWindow", 16}, {"pixelAspectRatio", 4}, {"screenWindowCenter", 8}, {"screenWindowWidth", 4},
        {"chunkCount", 4}};
    std::uint64_t offset = 8;
    const auto take_name = [&] {
        const std::string_view rest = text_of(file).substr(offset);
        const Bytes name = part_of(file, offset, std::min(rest.find('\0'), rest.size()) + 1);
        offset += name.size();
        return text_of(name.first(name.size() - 1));
    };
    bool has_tiles = false;
    for (std::string_view name = take_name(); !name.empty(); name = take_name()) {
        take_name();
        const Bytes value = part_of(file, offset + 4, little_endian_at(file, offset, 4));
        offset += 4 + value.size();
        const bool wrong_size = sizes.contains(name) && sizes.at(name) != value.size();
        const bool wrong_type = name == "type" && text_of(value) != (tiled ? "tiledimage" : "scanlineimage");
        if (wrong_size || wrong_type) refuse_exr("its header is not valid");
        has_tiles |= name == "tiles" && little_endian_at(value, 8, 1) % 4 <= TINYEXR_TILE_RIPMAP_LEVELS;
    }
    if (tiled && !has_tiles) refuse_exr("its tiles are not described");
}

void check_exr_channels(const EXRHeader& header) {
    if (header.num_channels < 1) refuse_exr("it has no channel");
    for (const EXRChannelInfo& channel : std::span(header.channels, header.num_channels)) {
        if (channel.pixel_type < 0 || channel.pixel_type > TINYEXR_PIXELTYPE_FLOAT)
            refuse_exr("a channel has no known type");
        if (channel.x_sampling != 1 || channel.y_sampling != 1) {
            throw Error("an EXR with subsampled channels is not read; save it as RGB or with one channel");
        }
    }
}

// tinyexr puts each block where the block says it goes, and leaves whatever no block covers unwritten.
void check_exr_blocks(Bytes file, const EXRHeader& header, std::int64_t columns, std::int64_t rows) {
    constexpr std::array<int, 5> lines_by_compression{1, 1, 1, 16, 32};
    constexpr int largest_tile = 4096;
    const std::int64_t width = header.tiled ? header.tile_size_x : columns;
    const std::int64_t height = header.tiled ? header.tile_size_y : lines_by_compression.at(header.compression_type);
    if (header.tiled && (std::min(width, height) < 1 || std::max(width, height) > largest_tile)) {
        throw Error(fmt::format("its tiles are not from 1 to {} on a side; save it again without tiles", largest_tile));
    }
    std::uint64_t entry = 8 + std::uint64_t{header.header_len};
    for (std::int64_t y = 0; y * height < rows; ++y) {
        for (std::int64_t x = 0; x * width < columns; ++x, entry += 8) {
            const std::uint32_t block = little_endian_at(file, entry, 4);
            const auto place = [&](int i) {
                return static_cast<std::int32_t>(little_endian_at(file, block + 4ULL * i, 4));
            };
            const bool in_place =
                header.tiled ? place(0) == x && place(1) == y : place(0) == header.data_window.min_y + y * height;
            if (!in_place || little_endian_at(file, entry + 4, 4) != 0) refuse_exr("a block is out of place");
        }
    }
}

void load_exr(Bytes file, ExrFile& exr) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    EXRHeader& header = exr.header;
    EXRVersion version;
    check_exr([&](const char**) { return ParseEXRVersionFromMemory(&version, bytes, file.size()); });
    if (version.multipart || version.non_image)
        throw Error("a multi-part or deep EXR is not read; save it as one image");
    check_exr_attributes(file, version.tiled != 0);
    check_exr(
        [&](const char** message) { return ParseEXRHeaderFromMemory(&header, &version, bytes, file.size(), message); });

    if (header.compression_type > TINYEXR_COMPRESSIONTYPE_PIZ)
        throw Error("its compression is not read; save it with ZIP or PIZ");

    const std::int64_t columns = std::int64_t{header.data_window.max_x} - header.data_window.min_x + 1;
    const std::int64_t rows = std::int64_t{header.data_window.max_y} - header.data_window.min_y + 1;
    check_grid(columns, rows);
    if (static_cast<std::uint64_t>(columns * rows) * header.num_channels * 2 > file.size() * best_exr_ratio)
        refuse_cut_file();
    for (int i = 0; i < header.num_channels; ++i) {
        if (header.pixel_types[i] == TINYEXR_PIXELTYPE_HALF) header.requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
    }
    // The line order says only how blocks are stored, yet tinyexr would turn the picture upside down for it.
    header.line_order = 0;
    header.chunk_count = 0;
    check_exr_channels(header);
    check_exr_blocks(file, header, columns, rows);
    // A load that fails frees the image but leaves its pointers, so it is ours only once it has succeeded. It frees
    // as many planes as the image says it has.
    EXRImage image = exr.image;
    image.num_channels = header.num_channels;
    check_exr(
        [&](const char** message) { return LoadEXRImageFromMemory(&image, &header, bytes, file.size(), message); });
    exr.image = image;
}

// By its whole name, or else by the last part of a layer's, as in "ViewLayer.Combined.R".
std::optional<int> find_exr_channel(const EXRHeader& header, const std::string& name) {
    std::optional<int> found;
    for (int i = header.num_channels - 1; i >= 0; --i) {
        const std::string candidate = lower_case(header.channels[i].name);
        if (candidate == name) return i;
        if (candidate.ends_with('.' + name)) found = i;
    }
    return found;
}

int grey_exr_channel(const EXRHeader& header) {
    if (header.num_channels == 1) return 0;
    for (const char* name : {"y", "height", "z", "v", "r"}) {
        if (const std::optional<int> channel = find_exr_channel(header, name)) return *channel;
    }
    throw Error("none of its channels is named R, Y, Z or height; save it as RGB or with one channel");
}

// Sets each height to `height_of(value)`, where `value(channel)` is that pixel's.
template <class HeightOf>
void map_exr_pixels(const ExrFile& exr, Heightfield& field, HeightOf height_of) {
    const auto map_block = [&](unsigned char** planes, int left, int top, int width, int height, int stride) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const std::size_t i = static_cast<std::size_t>(y) * stride + x;
                field.at(left + x, top + y) = height_of([&](int channel) {
                    const bool whole = exr.header.pixel_types[channel] == TINYEXR_PIXELTYPE_UINT;
                    return whole ? static_cast<float>(reinterpret_cast<const std::uint32_t*>(planes[channel])[i])
                                 : reinterpret_cast<const float*>(planes[channel])[i];
                });
            }
        }
    };
    if (exr.image.images) map_block(exr.image.images, 0, 0, field.columns, field.rows, field.columns);
    for (const EXRTile& tile : std::span(exr.image.tiles, exr.image.num_tiles)) {
        map_block(tile.images, tile.offset_x * exr.header.tile_size_x, tile.offset_y * exr.header.tile_size_y,
                  tile.width, tile.height, exr.header.tile_size_x);
    }
}

}  // namespace

Raster decode_exr(Bytes file, std::optional<Channel> channel, Remarks& remarks) {
    ExrFile exr;
    load_exr(file, exr);
    const std::array<std::optional<int>, 4> rgba{find_exr_channel(exr.header, "r"), find_exr_channel(exr.header, "g"),
                                                 find_exr_channel(exr.header, "b"), find_exr_channel(exr.header, "a")};
    if (channel == Channel::a && !rgba[3]) refuse_missing_alpha();
    const bool is_colour = rgba[0] && rgba[1] && rgba[2];
    const std::optional<int> named =
        rgba.at(channel == Channel::luma ? 0 : static_cast<int>(channel.value_or(Channel::r)));
    const int chosen = named ? *named : grey_exr_channel(exr.header);

    const int type = exr.header.channels[chosen].pixel_type;
    const int bits = type == TINYEXR_PIXELTYPE_HALF ? 16 : 32;
    Source source{.format = "EXR",
                  .field = blank_field(exr.image.width, exr.image.height),
                  .sample_type = fmt::format("{}-bit{}", bits, type == TINYEXR_PIXELTYPE_UINT ? "" : " float"),
                  .bits = bits};
    bool coloured = false;
    map_exr_pixels(exr, source.field, [&](const auto& value) {
        if (!is_colour) return value(chosen);
        const float red = value(*rgba[0]);
        const float green = value(*rgba[1]);
        const float blue = value(*rgba[2]);
        // Grey that has been through colour management differs in its last digits.
        coloured |= std::max(std::abs(red - green), std::abs(red - blue)) > 1e-3F * std::max(std::abs(red), 1.0F);
        return channel == Channel::luma ? to_sample(luma_of(red, green, blue)) : value(chosen);
    });
    if (coloured && !channel) {
        remarks.warnings.emplace_back("its channels differ, and red is read as height; choose with --channel");
    }
    return {std::move(source)};
}

}  // namespace terrabake
