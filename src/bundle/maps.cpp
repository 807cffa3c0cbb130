// Pictures from above, and the layers' own.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <memory>

#include "bundle/sections.h"
#include "core/colour.h"
#include "core/fill_transparent.h"
#include "core/ground.h"
#include "core/weights.h"
#include "tbk/picture/block_codec.h"
#include "tbk/picture/surface.h"
#include "tbk/stored_form.h"
#include "write/exports.h"
#include "write/glb/surface_bake.h"

namespace terrabake::bundle {
namespace {

constexpr int most_colour_side = 8192;

/// From the share that leans to the picture's right and the share that leans to its top.
Rgba8 normal_pixel(float right, float up) {
    const float out = std::sqrt(std::max(0.0F, 1 - right * right - up * up));
    return {to_byte(0.5F + right / 2), to_byte(0.5F + up / 2), to_byte(0.5F + out / 2), 255};
}

struct MapPictures {
    std::array<Image, 2> weights;  ///< As weight_map_image and upper_weight_map_image give them.
    Image normal;
    Image occlusion;
};

/// From the heights that the maps were made of, where the terrain still has them, so that no 4 x 4 blocks show.
Image exact_normals(const Terrain& terrain) {
    const StoredForm::Content* form = tbk::current_form(terrain.maps);
    if (form == nullptr) return normal_map_image(terrain);
    tbk::ByteReader in(form->picture);
    const tbk::SurfaceHeader header = tbk::read_surface_header(in);
    if (header.kind != tbk::SurfaceKind::whole) return normal_map_image(terrain);
    const tbk::StoredSurface surface = tbk::read_surface(in, header);
    Image picture{static_cast<int>(header.width), static_cast<int>(header.height),
                  std::vector<Rgba8>(std::size_t{header.width} * header.height)};
    tbb::parallel_for(0, picture.height, [&](int y) {
        for (int x = 0; x < picture.width; ++x) {
            const glm::vec3 normal = surface.normal_at(x, y);
            picture.at(x, y) = normal_pixel(normal.x, -normal.z);
        }
    });
    return picture;
}

MapPictures stored_maps(const Terrain& terrain) {
    return {{weight_map_image(terrain), terrain.upper_layers.empty() ? Image{} : upper_weight_map_image(terrain)},
            exact_normals(terrain),
            decompress_level(terrain.maps.occlusion, 0)};
}

std::array<Rgba8, 2> weights_at(const Terrain& terrain, const Ground::Point& point) {
    const auto mean = [&](const std::vector<LayerWeights>& weights) {
        glm::vec4 sum(0);
        for (int i = 0; i < 3 && !weights.empty(); ++i) {
            sum += point.shares[i] * glm::vec4(glm::make_vec4(weights[point.face[i]].data()));
        }
        return glm::max(sum / 255.0F, 0.0F);
    };
    const Rgba8 upper = quantise_weights(mean(terrain.upper_vertex_weights));
    const glm::vec4 lower = mean(terrain.vertex_weights);
    const auto left = static_cast<float>(std::max(255 - upper[0] - upper[1] - upper[2] - upper[3], 0)) / 255;
    return {quantise_weights(lower * (left / std::max(lower.x + lower.y + lower.z + lower.w, 1e-6F))), upper};
}

/// The vertices' values on the highest ground. Where there is none, those of the nearest.
MapPictures maps_of_vertices(const Terrain& terrain, int side) {
    const Image blank{side, side, std::vector<Rgba8>(static_cast<std::size_t>(side) * side)};
    MapPictures maps{{blank, blank}, blank, blank};
    // Each pixel holds the number of the one whose values it takes, since the weights have no alpha to spare.
    Image sources = blank;
    const Ground ground(terrain.geometry);
    tbb::parallel_for(0, side, [&](int y) {
        for (int x = 0; x < side; ++x) {
            const auto point =
                ground.at(((x + 0.5) / side - 0.5) * terrain.size[0], ((y + 0.5) / side - 0.5) * terrain.size[2]);
            maps.weights[0].at(x, y) = {255, 0, 0, 0};
            maps.normal.at(x, y) = normal_pixel(0, 0);
            maps.occlusion.at(x, y)[0] = 255;
            if (!point) continue;
            const auto [lower, upper] = weights_at(terrain, *point);
            maps.weights[0].at(x, y) = lower;
            maps.weights[1].at(x, y) = upper;
            maps.normal.at(x, y) = normal_pixel(point->normal.x, -point->normal.z);
            if (const auto& open = terrain.vertex_occlusion; !open.empty()) {
                const glm::vec3 corners(open[point->face[0]], open[point->face[1]], open[point->face[2]]);
                maps.occlusion.at(x, y)[0] = to_byte(glm::dot(corners, point->shares) / 255);
            }
            const int number = y * side + x;
            sources.at(x, y) = {static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(number >> 8),
                                static_cast<std::uint8_t>(number >> 16), 255};
        }
    });
    fill_transparent(sources);
    for (std::size_t i = 0; i < sources.pixels.size(); ++i) {
        const Rgba8& source = sources.pixels[i];
        for (Image* map : {&maps.weights[0], &maps.weights[1], &maps.normal, &maps.occlusion}) {
            map->pixels[i] = map->pixels[source[0] | source[1] << 8 | source[2] << 16];
        }
        if (terrain.layers.size() < max_layers) maps.weights[0].pixels[i][3] = 255;
        if (terrain.upper_layers.size() < max_layers) maps.weights[1].pixels[i][3] = 255;
    }
    return maps;
}

/// One channel of a map, as red, with its first and last pixels on the rim as a heightmap's are.
Image channel_at_samples(const Image& map, std::size_t channel, const glm::ivec2& size) {
    Image picture{size.x, size.y, std::vector<Rgba8>(static_cast<std::size_t>(size.x) * size.y)};
    const glm::ivec2 last(map.width - 1, map.height - 1);
    const glm::vec2 step = glm::vec2(map.width, map.height) / glm::vec2(size - 1);
    tbb::parallel_for(0, size.y, [&](int y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec2 at = glm::clamp(glm::vec2(x, y) * step - 0.5F, glm::vec2(0), glm::vec2(last));
            const glm::ivec2 low(at);
            const glm::ivec2 high = glm::min(low + 1, last);
            const glm::vec2 share = at - glm::vec2(low);
            const auto along = [&](int row) {
                return glm::mix<float>(map.at(low.x, row)[channel], map.at(high.x, row)[channel], share.x);
            };
            picture.at(x, y)[0] = to_byte(glm::mix(along(low.y), along(high.y), share.y) / 255);
        }
    });
    return picture;
}

Json layer_colour(Contents& contents, const std::string& name, const Layer& layer) {
    if (layer.colour.levels.empty() || layer.colour.format != TextureFormat::bc4) {
        return contents.add_texture(name, layer.colour);
    }
    // The rain's glyphs. As sRGB, they can share a texture array with the other layers' colours.
    return contents.add_picture(name, [&layer] {
        Image glyphs = decompress_level(layer.colour, 0);
        for (Rgba8& pixel : glyphs.pixels) {
            const std::uint8_t ink = srgb_byte(static_cast<float>(pixel[0]) / 255);
            pixel = {ink, ink, ink, 255};
        }
        return glyphs;
    });
}

Json layer_normal(Contents& contents, const std::string& name, const Layer& layer) {
    if (layer.normal.levels.empty()) return nullptr;
    return contents.add_picture(name, [&layer] {
        Image normals = decompress_level(layer.normal, 0);
        for (Rgba8& pixel : normals.pixels) pixel = normal_pixel((pixel[0] - 128) / 127.0F, (pixel[1] - 128) / 127.0F);
        return normals;
    });
}

}  // namespace

void add_maps(Contents& contents, const Terrain& terrain) {
    Json& manifest = contents.manifest;
    const bool has_maps = !terrain.maps.normal.levels.empty();
    const int side = std::min(manifest["heightmap_size"][0].get<int>() - 1, 2048);
    const auto maps = std::make_shared<MapPictures>(has_maps ? stored_maps(terrain) : maps_of_vertices(terrain, side));

    manifest["shaded_by"] = has_maps ? "maps" : "vertices";
    for (std::size_t i = 0; i * max_layers < layer_count(terrain); ++i) {
        manifest["weights"].push_back(
            contents.add_picture(fmt::format("weights-{}.png", i), [maps, i] { return maps->weights[i]; }));
    }
    manifest["normal"] = contents.add_picture("normal.png", [maps] { return maps->normal; });
    manifest["occlusion"] = contents.add_grey("occlusion.png", [maps] { return maps->occlusion; });
    manifest["colour"] = contents.add_picture("colour.png", [&terrain] {
        return bake_surface_textures(terrain, {.longest_side = most_colour_side, .paints_contours = true}).colour;
    });
    manifest["drape"] = contents.add_texture("drape.png", terrain.drape);

    // Unreal takes a grey picture for each layer, of just the heightmap's size.
    Json& unreal = manifest["unreal"];
    const glm::ivec2 size(unreal["resolution"][0].get<int>(), unreal["resolution"][1].get<int>());
    for (std::size_t i = 0; i < layer_count(terrain); ++i) {
        const std::string name = fmt::format("unreal/weight-{}.png", file_stem(i, layer_at(terrain, i).name));
        unreal["weights"].push_back(contents.add_grey(
            name, [maps, i, size] { return channel_at_samples(maps->weights[i / max_layers], i % max_layers, size); }));
    }
}

void add_layers(Contents& contents, const Terrain& terrain) {
    for (std::size_t i = 0; i < layer_count(terrain); ++i) {
        const Layer& layer = layer_at(terrain, i);
        const std::string stem = "layers/" + file_stem(i, layer.name);
        Json described{
            {"name", layer.name},
            {"kind", layer.kind == LayerKind::rain ? "rain" : "textured"},
            {"tint", {short_number(layer.tint[0]), short_number(layer.tint[1]), short_number(layer.tint[2])}},
            {"tile_size", short_number(layer.tile_size)},
            {"sharpness", short_number(layer.sharpness)},
            {"roughness", short_number(layer.roughness)},
            {"colour", layer_colour(contents, stem + "-colour.png", layer)},
            {"normal", layer_normal(contents, stem + "-normal.png", layer)},
            {"roughness_map", contents.add_texture(stem + "-roughness.png", layer.roughness_texture)}};
        contents.manifest["layers"].push_back(std::move(described));
    }
}

}  // namespace terrabake::bundle
