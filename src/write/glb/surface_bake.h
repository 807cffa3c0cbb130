// The triplanar layers, flattened into what any glTF viewer can draw.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Pictures from above, laid out as the baked maps are. They hold no lighting.
struct SurfaceTextures {
    Image colour;  ///< sRGB.
    Image normal;  ///< Red along `surface_tangent`, green along normal x tangent, blue along the mesh's normal.
};

inline constexpr int most_texture_side = 16384;

struct SurfaceOptions {
    int longest_side;  ///< The limit, in pixels.
    bool paints_contours;
    glm::vec3 stretch{1};           ///< The normal texture is for the mesh once its axes have been scaled by this.
    const Terrain* root = nullptr;  ///< Of the world, if the terrain is a tile.
};

/// That of the normal texture, and of the colour texture unless there is a drape.
glm::ivec2 surface_texture_size(const Terrain& terrain, int longest_side);

/// Beyond an outline they carry the colours of its edge on.
SurfaceTextures bake_surface_textures(const Terrain& terrain, const SurfaceOptions& options);

/// The water's colour, everywhere, with the distance to the shore as alpha.
Image bake_water_texture(const Terrain& terrain);

glm::vec2 map_coordinates(const Terrain& terrain, const glm::dvec3& position);

/// For a kept mesh: linear, from 0 to 1, one for each vertex. `rain` counts as its mean colour.
std::vector<glm::vec3> bake_vertex_colours(const Terrain& terrain);

/// A moment of a `rain` layer, which repeats both ways.
Image bake_rain_picture(const Layer& layer);

/// Where a point lies on that picture, projected along one axis as the shading does.
glm::vec2 rain_coordinates(const Layer& layer, const glm::dvec3& position, int axis);

/// The unit direction in which the textures' columns run, on a surface with this normal.
glm::vec3 surface_tangent(const glm::vec3& normal);

}  // namespace terrabake
