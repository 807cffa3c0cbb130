// The triplanar layers, flattened into what any glTF viewer can draw.
#pragma once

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

/// For a height field.
SurfaceTextures bake_surface_textures(const Terrain& terrain);

/// For a kept mesh: linear, from 0 to 1, one for each vertex.
std::vector<glm::vec3> bake_vertex_colours(const Terrain& terrain);

/// The unit direction in which the textures' columns run, on a surface with this normal.
glm::vec3 surface_tangent(const glm::vec3& normal);

}  // namespace terrabake
