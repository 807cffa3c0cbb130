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

// `texel_of` makes a texel from the layers' covers.
template <class Make>
Texture weight_texture(const StoredSurface& surface, TextureFormat format, ForEach for_each, Make texel_of) {
    std::vector<Image> levels = blank_map(surface.header);
    for_each(levels[0].height, [&](int y) {
        // Most texels are as the one before.
        std::vector<std::uint32_t> keys(levels[0].width);
        for (std::size_t layer = 0; layer < surface.covers.size(); ++layer) {
            const std::uint8_t* row = surface.covers[layer].levels.row(y);
            for (std::size_t x = 0; x < keys.size(); ++x) keys[x] |= std::uint32_t{row[x]} << 8 * layer;
        }
        Rgba8* row = &levels[0].at(0, y);
        for (std::size_t x = 0; x < keys.size(); ++x) {
            if (x > 0 && keys[x] == keys[x - 1]) {
                row[x] = row[x - 1];
                continue;
            }
            glm::vec4 covers(1, 0, 0, 0);
            for (int layer = 0; layer < static_cast<int>(surface.covers.size()); ++layer) {
                covers[layer + 1] =
                    static_cast<float>(keys[x] >> 8 * layer & 255) / static_cast<float>(surface.covers[layer].full);
            }
            row[x] = texel_of(covers);
        }
    });
    return texture_with_mips(std::move(levels), format, for_each);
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
    require(header.covers < max_layers, "the maps have too many layers");
    return header;
}

Memory memory_for(const SurfaceHeader& header) {
    const std::uint64_t texels = std::uint64_t{header.width} * header.height;
    return {9 * texels, 20 * texels};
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
    for_each(4, [&](int map) {
        if (map == 0) maps.normal = normal_map(surface, for_each);
        if (map == 1) maps.occlusion = occlusion_map(surface, for_each);
        if (map == 2) maps.weights = weight_texture(surface, TextureFormat::bc3, for_each, weight_texel);
        if (map == 3) {
            maps.exact_weights = weight_texture(surface, TextureFormat::rgba8, for_each, [](const glm::vec4& covers) {
                return quantise_weights(weights_of_covers(covers));
            });
        }
    });
    return maps;
}

}  // namespace terrabake::tbk
