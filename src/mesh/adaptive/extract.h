#pragma once

#include "mesh/adaptive/tolerance.h"
#include "mesh/adaptive/triangulation.h"
#include "mesh/mesher.h"

namespace terrabake::adaptive {

/// The finished mesh, numbered by place so that no trace of the threads' order is left, with its measured errors.
MeshResult extract(Triangulation& mesh, const Tolerance& tolerance);

}  // namespace terrabake::adaptive
