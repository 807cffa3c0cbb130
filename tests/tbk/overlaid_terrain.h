// Small terrains with the sections and codings of format 2. Frozen files hold them, so they must not change.
#pragma once

#include "tbk/encode/pictures.h"
#include "tbk/encode/surface.h"
#include "tbk/terrains.h"

namespace terrabake::test {

/// Ridges that repeat every 8 pixels, with the normals of their slopes or with others.
inline Image ridges(int width, int height, bool is_normal, int turn = 0) {
    Image image{width, height};
    const auto relief = [&](int x, int y) { return 60 + 30 * std::abs((x + y * turn + 64) % 8 - 4) + y % 2; };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
            image.pixels.push_back(is_normal ? Rgba8{byte(128 + (relief(x - 1, y) - relief(x + 1, y)) / 2),
                                                     byte(128 + (relief(x, y + 1) - relief(x, y - 1)) / 2), 0, 255}
                                             : Rgba8{byte(20 * x), 120, byte(200 - 9 * y), byte(relief(x, y))});
        }
    }
    return image;
}

inline Maps coded_maps(bool with_upper_layer = false) {
    Heightfield corners{21, 13, 1, 0.5};
    std::vector<tbk::Cover> covers{{12, {20, 12}}, {63, {20, 12}}};
    for (int i = 0; i < 21 * 13; ++i) {
        const int x = i % 21;
        const int y = i / 21;
        corners.heights.push_back(static_cast<float>(x * x - 3 * x * y + static_cast<int>(hash_of(i) % 9)) / 2048);
        if (x == 20 || y == 12) continue;
        covers[0].levels.row(y)[x] = static_cast<std::uint8_t>(std::clamp(2 * x - y - 8, 0, 12));
        covers[1].levels.row(y)[x] = y == 5 ? 63 : 0;
    }
    if (with_upper_layer) covers.insert(covers.end(), {covers[1], covers[0]});
    return tbk::SurfaceEncoder(corners, corners, 0.25).finish(std::move(covers));
}

inline Terrain overlaid_terrain() {
    Terrain terrain = dressed_terrain();
    terrain.maps = coded_maps();
    terrain.layers[1].kind = LayerKind::textured;
    set_layer_textures(terrain.layers[0], ridges(8, 8, false, 1), ridges(8, 8, true, 1));
    set_layer_textures(terrain.layers[1], {}, ridges(8, 4, true));
    terrain.grass.texture = mipmapped_texture({ridges(4, 4, false), ridges(2, 2, false)}, TextureFormat::bc3_srgb);

    terrain.place = {25000,
                     1.5,
                     -12,
                     "EPSG:32612",
                     {-113.25, 37, -113, 37.125},
                     {2, 2},
                     {{-113.25, 37.125}, {-113, 37.125}, {-113.25, 37}, {-113, 37}}};
    terrain.water = {mipmapped_texture(ridges(4, 8, true), TextureFormat::bc5),
                     0.125F,
                     0.25F,
                     {{{0, 0.5F, 0}, {0, 1, 0}}, {{0, 0.5F, 1}, {0, 1, 0}}, {{1, 0.5F, 0}, {0, 1, 0}}},
                     {0, 1, 2}};
    terrain.drape = mipmapped_texture(ridges(12, 4, false), TextureFormat::bc1_srgb);
    terrain.contours = {0.0625F, -0.125F, 4};
    terrain.markings.vertices = {{{0, 1, 0}, {}, {-0.5F, 0}, {0, 1}, {9, 9, 9, 255}, {250, 250, 240, 255}},
                                 {{0, 1, 0}, {}, {0.5F, 0}, {1, 1}, {9, 9, 9, 255}, {250, 250, 240, 255}},
                                 {{0, 1, 0}, {0, 1, 0}, {0, 0.25F}, {0.5F, 0}, {200, 0, 0, 255}, {}}};
    terrain.markings.indices = {0, 1, 2};
    terrain.markings.shapes = patterned_texture(TextureFormat::bc4, 4, 4, 1);
    return terrain;
}

/// The rest of format 2.
inline Terrain life_size_terrain() {
    Terrain terrain = dressed_terrain();
    terrain.look = Look::life;
    terrain.layers.resize(max_layers);
    terrain.upper_layers = {{"road", LayerKind::textured, {0.5F, 0.5F, 0.5F}, 3, 2}};
    set_layer_textures(terrain.upper_layers[0], ridges(4, 4, false), {});
    terrain.upper_layers[0].roughness = 0.25F;
    terrain.upper_layers[0].roughness_texture = coarse_texture(ridges(8, 8, true));
    terrain.maps = coded_maps(true);
    terrain.grass_cover = {coarse_texture(ridges(4, 4, true)), 30, {{{1, 2, 3}, {4, 5, 6}}}, {10, 20}, 77};
    const SpeciesPart card{{{{-1, 0, 0}, {0, 0, 1}, {0, 1}, {1, 2, 3, 4}}, {{1, 0, 0}, {0, 0, 1}, {1, 1}}, {{0, 9, 0}}},
                           {0, 1, 2},
                           0,
                           true,
                           true};
    const Species fir{"fir",
                      {{card, {card.vertices, {2, 1, 0}}}, {card}},
                      {patterned_texture(TextureFormat::bc3_srgb, 4, 4, 3)},
                      terrain.grass.roots,
                      {0.5F, 2},
                      terrain.grass.instances};
    terrain.scatter = {fir, fir};
    terrain.scatter[1].instances.resize(2);
    return terrain;
}

}  // namespace terrabake::test
