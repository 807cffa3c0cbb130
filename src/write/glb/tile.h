// A terrain as one file of a tileset.
#pragma once

#include <glm/vec3.hpp>
#include <ostream>

#include "terrabake/terrain.h"
#include "write/glb/gltf_mesh.h"

namespace terrabake {

struct GlbTileOptions {
    bool is_compact = false;
    bool has_neighbours = false;  ///< It is one tile of a world, and must look as the others do.
    glm::vec3 stretch{1};         ///< About how the site scales each axis.
};

/// The terrain must have its own layers' textures, tuft and species' meshes. With no chunks, it has only its markings.
void write_glb_tile(std::ostream& out, const Terrain& terrain, const GltfSite& site, const GlbTileOptions& options);

}  // namespace terrabake
