// The default material sets' textures, coded when the program is built. That takes longer than all of a small bake.
#pragma once

#include "material/material_set.h"

namespace terrabake {

/// Fills the textures for the layer's pattern and bump, if they are among these.
bool take_precoded_pattern(MaterialLayer& material);

}  // namespace terrabake
