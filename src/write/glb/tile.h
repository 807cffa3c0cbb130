// A terrain as one file of a tileset.
#pragma once

#include <glm/vec3.hpp>
#include <ostream>

#include "terrabake/terrain.h"
#include "write/glb/gltf_mesh.h"

namespace terrabake {

struct GlbTileOptions {
    const Terrain* root = nullptr;  ///< Of its world, whose tiles must all look alike. None for a terrain on its own.
    bool is_compact = false;
    glm::vec3 stretch{1};  ///< About how the site scales each axis.
};

/// The terrain must have its own tuft and species' meshes. With no chunks, it has only its markings.
void write_glb_tile(std::ostream& out, const Terrain& terrain, const GltfSite& site, const GlbTileOptions& options);

}  // namespace terrabake
