#pragma once

#include "mesh/adaptive/refine.h"
#include "mesh/adaptive/tolerance.h"
#include "mesh/cut/cutter.h"
#include "mesh/mesher.h"

namespace terrabake::adaptive {

/// The finished mesh, with its measured errors.
MeshResult extract(Draft& draft, const Tolerance& tolerance);

/// The same, cut to an outline and not yet measured.
cut::CutMesh extract_inside(Draft& draft, const Tolerance& tolerance, cut::Cutter& cutter);

}  // namespace terrabake::adaptive
