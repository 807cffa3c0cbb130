#pragma once

#include "core/mesh.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Gives a mesh its normals and cuts it into chunks of strips. Every triangle is kept, with its winding.
Geometry pack_geometry(Mesh mesh);

}  // namespace terrabake
