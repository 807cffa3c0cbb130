#pragma once

#include "mesh/adaptive/tolerance.h"
#include "mesh/mesher.h"

namespace terrabake::adaptive {

/// The mesh of least error that fills `options.max_triangles`, or a smaller one that is within one height step.
MeshResult mesh_to_cap(const Land& land, const MeshOptions& options);

}  // namespace terrabake::adaptive
