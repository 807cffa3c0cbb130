#include "tbk/picture/surface.h"

#include <algorithm>
#include <cstring>
#include <utility>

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
    std::vector<Image> levels;
    if (surface.header.kind == SurfaceKind::whole) {
        levels.push_back(own_occlusion(surface.header, surface.corners, for_each));
    } else {
        levels = blank_map(surface.header);
        std::ranges::transform(surface.darkness.values, levels[0].pixels.begin(), [](std::int32_t darkness) {
            return Rgba8{static_cast<std::uint8_t>(255 - std::clamp(darkness, 0, 255))};
        });
    }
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
    std::uint8_t contents = 0;
    transfer_surface_header(in, header, contents);
    header.covers = contents % 16;
    header.kind = static_cast<SurfaceKind>(contents / 16);
    require(header.kind <= SurfaceKind::tile, "the maps are of an unknown kind");
    if (const char* fault = texture_shape_fault({TextureFormat::bc5, header.width, header.height}, 1)) damaged(fault);
    require(std::cmp_greater(std::min(header.width, header.height), 2 * header.margin()), "the maps are all margin");
    // Within these, no slope's square overflows.
    require(header.texel_depth >= 1e-6F && header.texel_depth <= 1e6F && header.height_unit > 0 &&
                header.height_unit <= 1e3F * std::min(header.texel_depth, 1.0F) && is_amount(header.horizon_reach),
            "the maps' proportions are out of range");
    require(header.covers < 2 * max_layers, "the maps have too many layers");
    return header;
}

Memory memory_for(const SurfaceHeader& header) {
    const std::uint64_t texels = std::uint64_t{header.width} * header.height;
    return {(header.covers < max_layers ? 9 : 15) * texels, (header.kind == SurfaceKind::whole ? 20 : 24) * texels};
}

StoredSurface read_surface(ByteReader& in, const SurfaceHeader& header) {
    StoredSurface surface{header,
                          read_plane(in, static_cast<int>(header.width) + 1, static_cast<int>(header.height) + 1)};
    if (header.kind == SurfaceKind::tile) read_rim(in, surface.corners);
    if (header.covers > 0) {
        const LandClasses land = classify_land(surface, in_turn);
        while (surface.covers.size() < header.covers) surface.covers.push_back(read_cover(in, land));
    }
    if (header.kind == SurfaceKind::whole) return surface;
    const auto nodes = [&](std::uint32_t side) { return shade_nodes(static_cast<int>(side) - 2 * header.margin()); };
    surface.darkness = darkness_of(surface, read_plane(in, nodes(header.width), nodes(header.height)), in_turn);
    if (header.kind == SurfaceKind::tile) read_rim(in, surface.darkness);
    return surface;
}

Image own_occlusion(const SurfaceHeader& header, const Plane& corners, ForEach for_each, std::optional<int> band) {
    Heightfield field{corners.width, corners.height, corners.width - 1.0,
                      (corners.height - 1) * double{header.texel_depth}, std::vector<float>(corners.values.size())};
    std::ranges::transform(corners.values, field.heights.begin(),
                           [&](std::int32_t height) { return static_cast<float>(height) * header.height_unit; });
    return occlusion_of(field, header.horizon_reach, for_each, band);
}

Plane darkness_of(const StoredSurface& surface, const Plane& shade, ForEach for_each, std::optional<int> band) {
    const int margin = surface.header.margin();
    return shaded_darkness(own_occlusion(surface.header, surface.corners, for_each, band), shade, margin, margin + 1);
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
