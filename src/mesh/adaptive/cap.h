#pragma once

#include "mesh/adaptive/tolerance.h"
#include "mesh/cut/cutter.h"
#include "mesh/mesher.h"

namespace terrabake::adaptive {

/// The mesh of least error that fills `options.max_triangles`, or a smaller one that is within one height step.
/// With a `cutter`, it is the mesh that this leaves which does so.
MeshResult mesh_to_cap(const Input& input, const MeshOptions& options, cut::Cutter* cutter);

}  // namespace terrabake::adaptive
