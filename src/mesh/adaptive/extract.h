#pragma once

#include "mesh/adaptive/refine.h"
#include "mesh/adaptive/tolerance.h"
#include "mesh/mesher.h"

namespace terrabake::adaptive {

/// The finished mesh, with its measured errors.
MeshResult extract(Draft& draft, const Tolerance& tolerance);

}  // namespace terrabake::adaptive
