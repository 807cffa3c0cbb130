// Fills the shading's constants, for every renderer.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "core/plinth.h"
#include "core/texture.h"
#include "core/view.h"
#include "shading/language.h"
#include "terrabake/terrain.h"

namespace terrabake::shading {

inline float octaves_of(const Texture& texture) {
    if (texture.levels.empty()) return -1;
    return std::log2(static_cast<float>(texture.width) * static_cast<float>(texture.height)) / 2;
}

/// `floor_side` is that of the floor's shadow: see field/sun_shadow.h.
inline TerrainConstants terrain_constants(const Terrain& terrain, const glm::vec3& towards_sun, float floor_side) {
    // A kept mesh may be a single wall, with no width or no depth.
    const glm::vec2 size = glm::max(glm::vec2(terrain.size[0], terrain.size[2]), 1e-15F);
    const Maps& maps = terrain.maps;
    TerrainConstants constants{
        .base_colour = glm::make_vec3(terrain.base_colour.data()),
        .width = size.x,
        .towards_sun = towards_sun,
        .depth = size.y,
        .map_octaves = {octaves_of(maps.normal), octaves_of(maps.occlusion), octaves_of(weight_map(maps))},
        .drape_octaves = octaves_of(terrain.drape),
        .water_octaves = octaves_of(terrain.water.map),
        .water_texel = std::sqrt(size.x * size.y) / std::exp2(octaves_of(terrain.water.map)),
        .deepest = terrain.water.deepest,
        .floor_height = floor_height(terrain),
        .contour_spacing = terrain.contours.spacing,
        .contour_origin = terrain.contours.origin,
        .bold_every = static_cast<float>(std::max(terrain.contours.bold_every, 1U)),
        .floor_side = floor_side,
        .layer_mask = glm::vec4(0)};
    for (int i = 0; i < static_cast<int>(terrain.layers.size()); ++i) {
        const Layer& layer = terrain.layers[i];
        constants.layer_mask[i] = 1;
        constants.layers[i] = {.tint = glm::make_vec3(layer.tint.data()),
                               .tile_size = layer.tile_size,
                               .sharpness = layer.sharpness,
                               .is_rain = layer.kind == LayerKind::rain,
                               .colour_octaves = octaves_of(layer.colour),
                               .normal_octaves = octaves_of(layer.normal)};
    }
    return constants;
}

/// For a view that starts from terrain space. In stereo, give one view for both eyes.
inline FrameConstants frame_constants(const View& view, ViewMode mode, float seconds) {
    static_assert(static_cast<int>(ViewMode::colour) == 5, "pixels.hlsli knows the modes by number");
    const glm::mat4 eye = glm::inverse(view.view);
    const bool has_perspective = view.projection[2][3] != 0;
    const LabelAxes axes = label_axes(eye[0], eye[2]);
    return {.eye = has_perspective ? eye[3] : eye[2] * glm::length(glm::vec3(eye[3])),
            .label_right = axes.right,
            .seconds = seconds,
            .label_up = axes.up,
            .mode = static_cast<uint>(mode)};
}

}  // namespace terrabake::shading
