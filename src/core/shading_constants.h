// Every number that tunes the shading. There they are `tuning`: see shading/language.h.
#pragma once

#include <algorithm>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "terrabake/terrain.h"

namespace terrabake {

/// Colours and lights are linear. Each group is one 16-byte shader register, and the HLSL's copy is made from this.
struct ShadingConstants {
    glm::vec3 sun_light{2.3F, 2.12F, 1.8F};
    float sun_occlusion = 0.5F;  ///< How much of the occlusion map also dims the sun.

    glm::vec3 sky_light{0.5F, 0.6F, 0.8F};
    float relief_contrast = 10;  ///< Stops by which a texture's highest point outweighs its lowest where layers mix.

    glm::vec3 ground_light{0.3F, 0.28F, 0.25F};
    float least_weight = 0.02F;  ///< Taken from each layer's weight, so that a faint layer costs no fetch.

    glm::vec2 map_fade{0.1F, 0.25F};  ///< The normal's Y over which the maps take over from the vertices.
    glm::vec2 crease{0.6F, 0.85F};  ///< The cosine to the face's normal over which a vertex normal comes to be trusted.

    glm::vec3 backdrop_centre{0.76F, 0.745F, 0.715F};
    float least_projection = 0.15F;  ///< As `least_weight`, for projections, as a share of the strongest.

    glm::vec3 backdrop_edge{0.45F, 0.445F, 0.44F};
    float floor_shadow = 0.8F;  ///< How dark the floor gets beside the plinth.

    glm::vec3 rain_head{0.45F, 1.0F, 0.55F};
    float rain_ground = 0.016F;  ///< The albedo behind the glyphs, as a share of the tint.

    float rain_speed = 9;    ///< Of the fastest columns, in glyphs a second.
    float rain_period = 26;  ///< Glyphs from one drop to the next.
    float rain_flicker = 2;  ///< Changes of glyph a second.
    float rain_glow = 1.3F;

    glm::vec2 rain_light{0.1F, 0.6F};  ///< The glow's strength in the dark, and its gain with the light on the ground.
    float rain_idle = 0.02F;           ///< Of a glyph that the last drop left long ago.
    float crease_light = 0;  ///< 1 to light a crease by its face. In a height field that would make specks of slivers.

    glm::vec3 clay{0.34F, 0.335F, 0.32F};  ///< The surface of the wireframe mode.
    float floor_shadow_width = 0.07F;      ///< As a share of the terrain's longest side.

    glm::vec3 wire{0.01F, 0.02F, 0.04F};
    float tuft_height = 1;  ///< The terrain's own.

    glm::vec3 turf{};         ///< The terrain's own.
    float foot_shade = 0.6F;  ///< How much light the base's walls lose at the floor.

    glm::vec2 tuft_pixels{8, 80};        ///< A tuft's height on the screen when it is far, and when it is near.
    glm::vec2 tuft_colour{0.38F, 0.8F};  ///< How much of its own colour it then has. The rest is the turf's.

    glm::vec3 water_shallow{0.085F, 0.27F, 0.28F};
    float least_water_tone = 0.2F;  ///< Offshore, where 0 is the shallow colour and 1 the deep.

    glm::vec3 water_middle{0.015F, 0.11F, 0.19F};
    float unknown_water_tone = 0.72F;  ///< Offshore, in a survey that has no depths.

    glm::vec3 water_deep{0.007F, 0.036F, 0.115F};  ///< Bright enough for a display that adds light.
    float bed_relief = 0.22F;                      ///< How much of the bed's shape shows in the water's light.

    glm::vec3 horizon{0.8F, 0.88F, 0.98F};  ///< The sky that water reflects.
    float glint = 0.5F;

    glm::vec3 zenith{0.25F, 0.45F, 0.85F};
    float sheen = 0.035F;  ///< The wide glow around the glint.

    float ripple_cells = 130;  ///< Of the longest ripples, along the terrain's longest side.
    float ripple_slope = 0.05F;
    float ripple_speed = 0.0015F;  ///< In longest sides a second.
    float unlit_water = 1.4F;      ///< The gain that stands for the reflections where there is no light.

    glm::vec3 contour_ink{0.035F, 0.016F, 0.006F};
    float contour_width = 0.0003F;  ///< As a share of the longest side, but from one pixel to about two.

    glm::vec2 contour_strength{0.5F, 0.72F};  ///< Of a fine line and of a bold one.
    float picture_relief = 0.8F;              ///< How much of the usual light and shade a drape takes.
    float picture_gain = 1.15F;

    float marking_lift = 0.001F;  ///< Towards the eye, as a share of the distance.
    float marking_glow = 0.45F;   ///< The share of a lit marking's colour that needs no light.
    float flood_edge = 0.47F;     ///< The water map's red at which its triangles end, half a texel into the land.
    float ripple_span = 1;        ///< The terrain's own: the metres that `ripple_cells` and `ripple_speed` count along.

    glm::vec3 sky_low{0.64F, 0.75F, 0.88F};  ///< At life size: the horizon and the haze.
    float haze_distance = 9000;              ///< Over which half of the green light is lost.

    glm::vec3 sky_scatter{0.13F, 0.33F, 0.95F};  ///< Of the air straight overhead, in halvings of the light.
    float tile_pixels = 56;  ///< At life size, a repeat that is smaller on the screen gives way to a larger one.

    float pattern_period = 2048;  ///< The repeats after which a layer is truly the same: it keeps a tile's uv small.
    float cloud_shadow = 0.68F;   ///< The share of the sun that a cloud takes.
    float mottle = 1;             ///< How much the land's colour varies from place to place at life size.
    float cloud_cover = 0;        ///< From about -1 for a clear sky to 1 for an overcast one.

    glm::vec3 under_leaves{0.09F, 0.11F, 0.05F};  ///< The share of the sun that gets into the shade of plants.
    float bounce = 0;  ///< The light that is left where no sky shows, as a share of the sky's.

    glm::vec3 beyond{};  ///< The terrain's own: the albedo of the plain round it, at life size.
    float padding = 0;
};

static_assert(sizeof(ShadingConstants) % 16 == 0);

inline ShadingConstants shading_constants(const Terrain& terrain) {
    ShadingConstants constants;
    // Tufts read no occlusion map, so they are dimmed by about as much as open ground is.
    constants.turf = 0.92F * glm::vec3(terrain.turf_colour[0], terrain.turf_colour[1], terrain.turf_colour[2]);
    constants.tuft_height = 0;
    for (const GrassVertex& vertex : terrain.grass.vertices) {
        constants.tuft_height = std::max(constants.tuft_height, vertex.position[1]);
    }
    const auto side = static_cast<float>(std::max({terrain.size[0], terrain.size[2], 1e-15}));
    constants.ripple_span = terrain.look == Look::life ? 250 : side;
    constants.haze_distance = std::max(constants.haze_distance, 2.5F * side);
    if (terrain.look == Look::life) {
        // An eye in the open adapts to the shade, which a model's picture may leave dark.
        constants.sun_light = {2.75F, 2.42F, 1.9F};
        constants.sky_light = {0.56F, 0.7F, 0.96F};
        constants.ground_light = {0.42F, 0.42F, 0.32F};
        constants.bounce = 0.4F;
        constants.beyond = terrain.water.share > 0.03F ? constants.water_deep : 0.7F * constants.turf;
    }
    if (terrain.mesh_kind == MeshKind::keep) {
        // Welding rounds the normals of real corners, and the outline may be any shape.
        constants.crease = {0.95F, 0.995F};
        constants.crease_light = 1;
        constants.floor_shadow = 0;
    }
    if (std::ranges::count(terrain.layers, LayerKind::rain, &Layer::kind) != 0) {
        // A glow needs the dark.
        constants.backdrop_centre = {0.014F, 0.018F, 0.018F};
        constants.backdrop_edge = {0.002F, 0.003F, 0.003F};
        constants.sky_low = constants.backdrop_centre;
        constants.beyond = constants.backdrop_edge;
    }
    return constants;
}

}  // namespace terrabake
