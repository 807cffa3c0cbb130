#include "tbk/picture/surface.h"

#include <algorithm>
#include <cstring>

#include "core/weights.h"
#include "tbk/decode/symbol_reader.h"
#include "tbk/picture/cover_model.h"
#include "tbk/picture/mip_chain.h"
#include "tbk/picture/occlusion.h"
#include "tbk/picture/wavelet.h"
#include "tbk/rules.h"

namespace terrabake::tbk {
namespace {

std::vector<Image> blank_map(const SurfaceHeader& header) {
    std::vector<Image> levels(1);
    levels[0] = {static_cast<int>(header.width), static_cast<int>(header.height),
                 std::vector<Rgba8>(std::size_t{header.width} * header.height)};
    return levels;
}

Texture normal_map(const StoredSurface& surface, ForEach for_each) {
    std::vector<Image> levels = blank_map(surface.header);
    for_each(levels[0].height, [&](int y) {
        Rgba8* row = &levels[0].at(0, y);
        for (int x = 0, width = levels[0].width; x < width; ++x) {
            const glm::vec3 normal = surface.normal_at(x, y);
            row[x] = {signed_byte(normal.x), signed_byte(normal.z), 0, 255};
        }
    });
    return texture_with_mips(std::move(levels), TextureFormat::bc5, for_each);
}

Texture occlusion_map(const StoredSurface& surface, ForEach for_each) {
    const SurfaceHeader& header = surface.header;
    Heightfield corners{surface.corners.width, surface.corners.height, static_cast<double>(header.width),
                        header.height * double{header.texel_depth}, std::vector<float>(surface.corners.values.size())};
    std::ranges::transform(surface.corners.values, corners.heights.begin(),
                           [&](std::int32_t height) { return static_cast<float>(height) * header.height_unit; });
    std::vector<Image> levels;
    levels.push_back(occlusion_of(corners, header.horizon_reach, for_each));
    return texture_with_mips(std::move(levels), TextureFormat::bc4, for_each);
}

// `texel_of` makes a texel from the covers of the four layers from `first_layer` on.
template <class Make>
Texture weight_texture(const StoredSurface& surface, std::size_t first_layer, TextureFormat format, ForEach for_each,
                       Make texel_of) {
    std::vector<Image> levels = blank_map(surface.header);
    for_each(levels[0].height, [&](int y) {
        std::vector<std::uint32_t> packed(levels[0].width, first_layer == 0 ? 1 : 0);
        glm::vec4 full(1);
        for (std::size_t layer = std::max<std::size_t>(first_layer, 1);
             layer < first_layer + max_layers && layer <= surface.covers.size(); ++layer) {
            const Cover& cover = surface.covers[layer - 1];
            full[static_cast<int>(layer - first_layer)] = cover.full;
            const std::uint8_t* row = cover.levels.row(y);
            for (std::size_t x = 0; x < packed.size(); ++x)
                packed[x] |= std::uint32_t{row[x]} << 8 * (layer - first_layer);
        }
        Rgba8* row = &levels[0].at(0, y);
        for (std::size_t x = 0; x < packed.size(); ++x) {
            // Most texels are as the one before.
            const std::uint32_t four = packed[x];
            row[x] = x > 0 && four == packed[x - 1]
                         ? row[x - 1]
                         : texel_of(glm::vec4(four & 255, four >> 8 & 255, four >> 16 & 255, four >> 24) / full);
        }
    });
    return texture_with_mips(std::move(levels), format, for_each);
}

Rgba8 exact_texel(const glm::vec4& covers) {
    return quantise_weights(weights_of_covers(covers));
}

Cover read_cover(ByteReader& in, const LandClasses& land) {
    Cover cover{in.next<std::uint8_t>(), BytePlane(land.width, land.height)};
    require(cover.full > 0 && cover.full < alphabet_size, "a layer's cover has too many levels");
    CoverModel model{in.next<std::uint8_t>()};
    ByteReader coded(in.take_list());
    SymbolReader symbols(coded, cover_contexts);
    walk_odds(model.odds, [&](std::int8_t& odds, int expected) {
        odds = static_cast<std::int8_t>(expected + unfold_sign(symbols.number(odds_context)));
    });
    walk_cover(cover, model, land, 1, [&](std::size_t context, std::uint8_t& level, int expected) {
        level = (expected + unfold_sign(symbols.symbol(context))) % alphabet_size;
        require(level <= cover.full, "a layer covers more than all");
    });
    symbols.finish();
    return cover;
}

}  // namespace

SurfaceHeader read_surface_header(ByteReader& in) {
    SurfaceHeader header;
    transfer_surface_header(in, header);
    if (const char* fault = texture_shape_fault({TextureFormat::bc5, header.width, header.height}, 1)) damaged(fault);
    // Within these, no slope's square overflows.
    require(header.texel_depth >= 1e-6F && header.texel_depth <= 1e6F && header.height_unit > 0 &&
                header.height_unit <= 1e3F * std::min(header.texel_depth, 1.0F) && is_amount(header.horizon_reach),
            "the maps' proportions are out of range");
    require(header.covers < 2 * max_layers, "the maps have too many layers");
    return header;
}

Memory memory_for(const SurfaceHeader& header) {
    const std::uint64_t texels = std::uint64_t{header.width} * header.height;
    return {(header.covers < max_layers ? 9 : 15) * texels, 20 * texels};
}

StoredSurface read_surface(ByteReader& in, const SurfaceHeader& header) {
    StoredSurface surface{header,
                          read_plane(in, static_cast<int>(header.width) + 1, static_cast<int>(header.height) + 1)};
    if (header.covers == 0) return surface;
    const LandClasses land = classify_land(surface, in_turn);
    while (surface.covers.size() < header.covers) surface.covers.push_back(read_cover(in, land));
    return surface;
}

Maps maps_of(const StoredSurface& surface, ForEach for_each) {
    Maps maps;
    // Side by side, since each has steps that take one thread.
    for_each(5, [&](int map) {
        if (map == 0) maps.normal = normal_map(surface, for_each);
        if (map == 1) maps.occlusion = occlusion_map(surface, for_each);
        if (map == 2) maps.weights = weight_texture(surface, 0, TextureFormat::bc3, for_each, weight_texel);
        if (map == 3) maps.exact_weights = weight_texture(surface, 0, TextureFormat::rgba8, for_each, exact_texel);
        if (map == 4 && surface.covers.size() >= max_layers) {
            maps.upper_weights = weight_texture(surface, max_layers, TextureFormat::rgba8, for_each, exact_texel);
        }
    });
    return maps;
}

}  // namespace terrabake::tbk
