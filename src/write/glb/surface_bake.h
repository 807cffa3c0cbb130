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

struct SurfaceOptions {
    int longest_side;  ///< The limit, in pixels.
    bool paints_contours;
};

/// Beyond an outline they carry the colours of its edge on.
SurfaceTextures bake_surface_textures(const Terrain& terrain, const SurfaceOptions& options);

/// The water's colour, everywhere, with the distance to the shore as alpha.
Image bake_water_texture(const Terrain& terrain);

inline glm::vec2 map_coordinates(const Terrain& terrain, const glm::vec3& position) {
    return {position.x / terrain.size[0] + 0.5, position.z / terrain.size[2] + 0.5};
}

/// For a kept mesh: linear, from 0 to 1, one for each vertex.
std::vector<glm::vec3> bake_vertex_colours(const Terrain& terrain);

/// The unit direction in which the textures' columns run, on a surface with this normal.
glm::vec3 surface_tangent(const glm::vec3& normal);

}  // namespace terrabake
