#pragma once

#include "core/remarks.h"
#include "scatter/grass/grass.h"

namespace terrabake {

/// The mesh and texture that every instance draws, `height` metres tall: the user's, or else the built-in ones.
Grass make_tuft(const GrassAssets& assets, double height, Remarks& remarks, Look look = Look::model);

}  // namespace terrabake
