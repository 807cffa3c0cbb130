#pragma once

#include <cstddef>
#include <optional>

#include "core/mesh.h"
#include "mesh/mesher.h"

namespace terrabake {

/// Quantises and welds a mesh that is already in metres, and simplifies it if it has more than `max_triangles`.
/// Triangles with no area are dropped, and the sides of hard edges get points of their own.
MeshResult mesh_keep(const SourceMesh& source, std::optional<std::size_t> max_triangles);

}  // namespace terrabake
