#pragma once

#include "core/mesh.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Gives a mesh its normals and cuts it into chunks of strips. Every triangle of three different points is kept,
/// with its winding. Faces that share a point are shaded smoothly there, so a hard edge needs points of its own.
Geometry pack_geometry(Mesh mesh);

/// Adds the chunks of `more`, which is on the same lattice.
void append_chunks(Geometry& geometry, const Geometry& more, bool is_base);

}  // namespace terrabake
