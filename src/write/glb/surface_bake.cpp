#include "write/glb/surface_bake.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <optional>

#include "core/colour.h"
#include "core/fill_transparent.h"
#include "core/geometry.h"
#include "core/ground.h"
#include "core/shading_constants.h"
#include "core/weights.h"
#include "tbk/picture/block_codec.h"
#include "write/glb/parts.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

/// What pictures from above cover, in X and Z: the rim and a tile's margins.
struct PictureArea {
    explicit PictureArea(const Terrain& terrain) : rim(terrain.size[0] / 2, terrain.size[2] / 2) {
        const auto& [left, back, right, front] = terrain.tile.margins;
        low = -rim - glm::dvec2(left, back);
        size = rim + glm::dvec2(right, front) - low;
    }

    glm::dvec2 texel_of(const Image& picture) const { return size / glm::dvec2(picture.width, picture.height); }
    glm::dvec2 centre_of(const Image& picture, int x, int y) const {
        return low + glm::dvec2(x + 0.5, y + 0.5) * texel_of(picture);
    }

    glm::dvec2 rim;
    glm::dvec2 low;
    glm::dvec2 size;
};

/// Glyphs across and down the picture of `rain`. Its drops repeat after so many rows.
glm::vec2 rain_glyphs() {
    return {32, ShadingConstants{}.rain_period};
}

constexpr float glyphs_per_tile = 8;

// Twice as fine as the maps, to show some grain of the layers; a power of two, which older viewers need for mips.
int texture_side(const Terrain& terrain, std::size_t axis, std::uint32_t limit) {
    const std::uint32_t map_side = std::max(terrain.maps.normal.width, terrain.maps.normal.height);
    const std::uint32_t longest = std::max(std::clamp(2 * map_side, 512U, 2048U), std::min({map_side, 8192U, limit}));
    const double share = terrain.size[axis] / std::max(terrain.size[0], terrain.size[2]);
    return static_cast<int>(std::max(std::bit_ceil(static_cast<unsigned>(share * std::bit_floor(longest))), 4U));
}

/// A whole number of texels for each of the drape's, so that it keeps its detail.
glm::ivec2 colour_size(const Texture& drape, const glm::ivec2& usual, int limit) {
    if (drape.levels.empty()) return usual;
    const glm::ivec2 own(drape.width, drape.height);
    return glm::min(own * std::max(std::max(usual.x, usual.y) / std::max(own.x, own.y), 1), limit);
}

Image clear_image(const glm::ivec2& size) {
    return {size.x, size.y, std::vector<Rgba8>(static_cast<std::size_t>(size.x) * size.y)};
}

Rgba8 opaque_srgb(const glm::vec3& colour) {
    return {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), 255};
}

Rgba8 normal_texel(const Surface& surface, const glm::vec3& model_normal, const glm::vec3& stretch) {
    const glm::vec3 mesh_normal = glm::normalize(model_normal / stretch);
    // The layers' bumps are no steeper on a model whose heights were raised.
    const glm::vec3 land = glm::normalize(surface.map_normal / stretch) + (surface.normal - surface.map_normal);
    const glm::vec3 normal = unit_or_up(glm::mix(land, glm::vec3(0, 1, 0), surface.water));
    const glm::vec3 tangent = surface_tangent(mesh_normal);
    const auto along = [&](const glm::vec3& axis) { return to_byte(0.5F + glm::dot(normal, axis) / 2); };
    return {along(tangent), along(glm::cross(mesh_normal, tangent)), along(mesh_normal), 255};
}

Fragment fragment_at(const Terrain& terrain, const Ground::Point& point, const glm::dvec2& at, const glm::vec2& texel) {
    const glm::vec3& face = point.face_normal;
    Fragment fragment{glm::vec3(at.x, point.height, at.y), texel.x * glm::vec3(1, -face.x / face.y, 0),
                      texel.y * glm::vec3(0, -face.z / face.y, 1), point.normal};
    for (int i = 0; i < 3; ++i) add_vertex_values(fragment, terrain, point.face[i], point.shares[i]);
    return fragment;
}

/// Calls `paint(x, y, fragment)` for each texel of a picture that has ground under it and is not opaque yet. In
/// a margin, the ground is that of the nearest point of the rim.
template <class Paint>
void paint_clear_texels(const Terrain& terrain, const Ground& ground, const Image& picture, Paint paint) {
    const PictureArea area(terrain);
    const glm::dvec2 texel = area.texel_of(picture);
    const glm::dvec2 inside = area.rim * (1 - 1e-6);
    // In a height field most texels lie on the same face as the one before.
    const bool has_one_surface = terrain.mesh_kind != MeshKind::keep;
    tbb::parallel_for(0, picture.height, [&](int y) {
        std::optional<Ground::Point> point;
        for (int x = 0; x < picture.width; ++x) {
            if (picture.at(x, y)[3] == 255) continue;
            const glm::dvec2 at = area.centre_of(picture, x, y);
            const glm::dvec2 on = glm::clamp(at, -inside, inside);
            point =
                point && has_one_surface ? point_on_face(terrain.geometry, point->face, on.x, on.y, 0) : std::nullopt;
            if (!point) point = ground.at(on.x, on.y);
            if (point)
                point->height -=
                    glm::dot(at - on, glm::dvec2(point->normal.x, point->normal.z)) / std::max(point->normal.y, 0.1F);
            if (point) paint(x, y, fragment_at(terrain, *point, at, texel));
        }
    });
}

/// The drape's own texels where nothing else shows, and clear ones elsewhere.
Image bare_drape(const Terrain& terrain, const Shader& shader) {
    Image picture = decompress_level(terrain.drape, 0);
    const bool has_water = !terrain.water.map.levels.empty();
    const PictureArea area(terrain);
    tbb::parallel_for(0, picture.height, [&](int y) {
        for (int x = 0; x < picture.width; ++x) {
            const glm::dvec2 at = area.centre_of(picture, x, y);
            const glm::vec3 position(at.x, 0, at.y);
            if (picture.at(x, y)[3] < 255 || (has_water && shader.is_flooded(position))) picture.at(x, y) = {};
        }
    });
    return picture;
}

/// A terrain of nothing but its layers, where each `rain` is a plain layer of its mean colour.
Terrain with_even_rain(const Terrain& terrain) {
    Terrain even{.mesh_kind = terrain.mesh_kind, .size = terrain.size, .layers = terrain.layers};
    even.upper_layers = terrain.upper_layers;
    even.look = terrain.look;
    even.contours = terrain.contours;
    for (std::size_t i = 0; i < layer_count(even); ++i) {
        Layer& layer = layer_at(even, i);
        if (layer.kind != LayerKind::rain) continue;
        constexpr float lit_share = 0.08F;
        layer = {.tint{lit_share * layer.tint[0], lit_share * layer.tint[1], lit_share * layer.tint[2]}};
    }
    return even;
}

}  // namespace

glm::vec2 map_coordinates(const Terrain& terrain, const glm::dvec3& position) {
    const PictureArea area(terrain);
    return (glm::dvec2(position.x, position.z) - area.low) / area.size;
}

glm::vec3 surface_tangent(const glm::vec3& normal) {
    const glm::vec3 along(normal.y, -normal.x, 0);
    return glm::length(along) > 1e-6F ? glm::normalize(along) : glm::vec3(1, 0, 0);
}

// A tile keeps to the texels of its maps, which its neighbours share. Finer levels bring the detail.
glm::ivec2 surface_texture_size(const Terrain& terrain, int longest_side) {
    if (terrain.tile.level == 0)
        return {texture_side(terrain, 0, longest_side), texture_side(terrain, 2, longest_side)};
    const Texture& map = terrain.maps.normal;
    const glm::uvec2 size = map.levels.empty() ? glm::max(glm::uvec2(terrain.grid[0], terrain.grid[1]), 5U) - 1U
                                               : glm::uvec2(map.width, map.height);
    return glm::min(size, static_cast<unsigned>(longest_side));
}

SurfaceTextures bake_surface_textures(const Terrain& terrain, const SurfaceOptions& options) {
    const glm::ivec2 usual = surface_texture_size(terrain, options.longest_side);
    const glm::ivec2 size = colour_size(terrain.drape, usual, options.longest_side);
    const Ground ground(terrain.geometry);
    const Shader shader(terrain, options.root != nullptr ? *options.root : terrain, 0,
                        options.paints_contours ? Shader::Contouring::painted : Shader::Contouring::left_out);
    const bool copies_drape = size == glm::ivec2(terrain.drape.width, terrain.drape.height) &&
                              !(options.paints_contours && terrain.contours.spacing > 0);
    SurfaceTextures textures{copies_drape ? bare_drape(terrain, shader) : clear_image(size), clear_image(usual)};

    const bool in_one_pass = size == usual && !copies_drape;
    paint_clear_texels(terrain, ground, textures.normal, [&](int x, int y, const Fragment& fragment) {
        const Surface surface = shader.surface_at(fragment);
        textures.normal.at(x, y) = normal_texel(surface, fragment.normal, options.stretch);
        if (in_one_pass) textures.colour.at(x, y) = opaque_srgb(shader.unlit_colour(surface));
    });
    if (!in_one_pass) {
        paint_clear_texels(terrain, ground, textures.colour, [&](int x, int y, const Fragment& fragment) {
            textures.colour.at(x, y) = opaque_srgb(shader.unlit_colour(shader.surface_at(fragment)));
        });
    }
    fill_transparent(textures.colour);
    fill_transparent(textures.normal);
    return textures;
}

Image bake_water_texture(const Terrain& terrain) {
    if (terrain.water.map.levels.empty()) return {1, 1, {opaque_srgb(ShadingConstants{}.water_middle)}};
    Image picture = level_within(terrain.water.map, plain_texture_limit);
    const Shader shader(terrain);
    tbb::parallel_for(std::size_t{0}, picture.pixels.size(), [&](std::size_t i) {
        const Rgba8 texel = picture.pixels[i];
        const glm::vec3 albedo = shader.mapped_water_albedo(glm::vec4(texel[0], texel[1], 0, 0) / 255.0F);
        picture.pixels[i] = opaque_srgb(shader.unlit_colour({.water = 1, .water_albedo = albedo}));
        picture.pixels[i][3] = texel[0];
    });
    return picture;
}

std::vector<glm::vec3> bake_vertex_colours(const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    const Terrain even = with_even_rain(terrain);
    const Shader shader(even);
    // Vertices are too far apart to carry a texture's pattern, so each takes the mean of a whole tile.
    const float footprint = std::ranges::max(terrain.layers, {}, &Layer::tile_size).tile_size;
    std::vector<glm::vec3> colours(geometry.vertices.size());
    tbb::parallel_for(std::size_t{0}, colours.size(), [&](std::size_t i) {
        const glm::vec3 normal = decode_normal(geometry.vertices[i].normal);
        const glm::vec3 right = footprint * surface_tangent(normal);
        Fragment fragment{to_metres(geometry.lattice, geometry.vertices[i].position), right, glm::cross(right, normal),
                          normal};
        add_vertex_values(fragment, terrain, i, 1);
        // glTF has no occlusion by vertex, so half of it is painted on.
        colours[i] = shader.unlit_colour(shader.surface_at(fragment)) * (1 - fragment.shade / 2);
    });
    return colours;
}

Image bake_rain_picture(const Layer& layer) {
    const Terrain sheet{.size{1, 1, 1}, .layers{layer}};
    const Shader shader(sheet);
    Image picture = clear_image({1024, 1024});
    const glm::vec2 texel = rain_glyphs() * (layer.tile_size / glyphs_per_tile) / glm::vec2(picture.width);
    tbb::parallel_for(0, picture.height, [&](int y) {
        for (int x = 0; x < picture.width; ++x) {
            const glm::vec2 at = (glm::vec2(x, y) + 0.5F) * texel;
            const Fragment fragment{{at.x, 0, at.y}, {texel.x, 0, 0}, {0, 0, texel.y}, {0, 1, 0}, {1, 0, 0, 0}};
            picture.at(x, y) = opaque_srgb(shader.unlit_colour(shader.surface_at(fragment)));
        }
    });
    return picture;
}

glm::vec2 rain_coordinates(const Layer& layer, const glm::dvec3& position, int axis) {
    const glm::vec2 flat(axis == 0 ? -position.z : position.x, axis == 1 ? position.z : -position.y);
    return flat * (glyphs_per_tile / layer.tile_size) / rain_glyphs();
}

}  // namespace terrabake
