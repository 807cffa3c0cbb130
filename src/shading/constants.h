// Fills the shading's constants, for every renderer.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "core/geometry.h"
#include "core/map_frame.h"
#include "core/maths.h"
#include "core/plinth.h"
#include "core/shading_constants.h"
#include "core/texture.h"
#include "core/view.h"
#include "core/weights.h"
#include "field/sun_shadow.h"
#include "field/sun_shadow_plants.h"
#include "shading/language.h"
#include "terrabake/terrain.h"

namespace terrabake::shading {

inline float octaves_of(const Texture& texture) {
    if (texture.levels.empty()) return -1;
    return maths::log2(static_cast<float>(texture.width) * static_cast<float>(texture.height)) / 2;
}

/// Whether the shading may be compiled with PLAIN_LAYERS.
inline bool has_plain_layers(const Terrain& terrain) {
    const auto is_matte = [](const Layer& layer) {
        return layer.roughness >= 1 && layer.roughness_texture.levels.empty();
    };
    return terrain.look == Look::model && terrain.upper_layers.empty() && std::ranges::all_of(terrain.layers, is_matte);
}

/// For `terrain`, a tile of the world that has this `root`. `floor_side` is that of the floor's shadow.
inline TerrainConstants terrain_constants(const Terrain& root, const Terrain& terrain, const glm::vec3& towards_sun,
                                          float floor_side) {
    // A kept mesh may be a single wall, with no width or no depth.
    const glm::vec2 size = glm::max(glm::vec2(terrain.size[0], terrain.size[2]), 1e-15F);
    const MapFrame mapped = map_frame(terrain);
    const glm::dvec2 origin = glm::make_vec2(terrain.tile.centre.data());
    const Maps& maps = terrain.maps;
    const glm::vec4 sphere = shadow_sphere(terrain);
    TerrainConstants constants{
        .base_colour = glm::make_vec3(root.base_colour.data()),
        .width = size.x,
        .towards_sun = towards_sun,
        .depth = size.y,
        .map_octaves = {octaves_of(maps.normal), octaves_of(maps.occlusion), octaves_of(weight_map(maps))},
        .drape_octaves = octaves_of(terrain.drape),
        .water_octaves = octaves_of(terrain.water.map),
        .water_texel =
            static_cast<float>(std::sqrt(mapped.size.x * mapped.size.y)) / maths::exp2(octaves_of(terrain.water.map)),
        .deepest = terrain.water.deepest,
        .floor_height = floor_height(root),
        .contour_spacing = terrain.contours.spacing,
        .contour_origin = terrain.contours.origin,
        .bold_every = static_cast<float>(std::max(terrain.contours.bold_every, 1U)),
        .floor_side = floor_side,
        .shadow_centre = sphere,
        .shadow_radius = sphere.w,
        .is_life = root.look == Look::life,
        .has_upper_layers = !root.upper_layers.empty(),
        .upper_octaves = octaves_of(maps.upper_weights),
        .top = bounds_of(root.geometry).high[1],
        .map_scale = 1.0 / mapped.size,
        .map_centre = -mapped.corner / mapped.size,
        .sun_scale = 1.0F / size,
        .sun_centre = glm::vec2(0.5F),
        .origin = origin,
        .longest_side = static_cast<float>(std::max({root.size[0], root.size[2], 1e-15})),
        .tallest_plant = tallest_plant(root),
        .layer_mask = glm::vec4(0)};
    for (LayerConstants& absent : constants.layers) absent = {glm::vec3(0), 1, 1, 0, -1, -1, 1, -1};
    for (int i = 0; i < static_cast<int>(layer_count(root)); ++i) {
        const Layer& layer = layer_at(root, i);
        const glm::dvec2 repeats = origin / double{layer.tile_size};
        const double period = ShadingConstants{}.pattern_period;
        if (i < 4) constants.layer_mask[i] = 1;
        constants.layers[i] = {.tint = glm::make_vec3(layer.tint.data()),
                               .tile_size = layer.tile_size,
                               .sharpness = layer.sharpness,
                               .is_rain = layer.kind == LayerKind::rain,
                               .colour_octaves = octaves_of(layer.colour),
                               .normal_octaves = octaves_of(layer.normal),
                               .roughness = layer.roughness,
                               .roughness_octaves = octaves_of(layer.roughness_texture),
                               .uv_origin = repeats - period * glm::round(repeats / period)};
    }
    return constants;
}

inline TerrainConstants terrain_constants(const Terrain& terrain, const glm::vec3& towards_sun, float floor_side) {
    return terrain_constants(terrain, terrain, towards_sun, floor_side);
}

/// For a view that starts from terrain space. In stereo, give one view for both eyes.
inline FrameConstants frame_constants(const View& view, ViewMode mode, float seconds, bool has_sky) {
    static_assert(static_cast<int>(ViewMode::colour) == 5, "pixels.hlsli knows the modes by number");
    const glm::mat4 eye = glm::inverse(view.view);
    const bool has_perspective = view.projection[2][3] != 0;
    const LabelAxes axes = label_axes(eye[0], eye[2]);
    return {.eye = has_perspective ? eye[3] : eye[2] * glm::length(glm::vec3(eye[3])),
            .label_right = axes.right,
            .seconds = seconds,
            .label_up = axes.up,
            .mode = static_cast<uint>(mode),
            .haze = has_sky && mode == ViewMode::shaded ? 1.0F : 0.0F};
}

}  // namespace terrabake::shading
