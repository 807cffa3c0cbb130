// Markings that a printer can make: they are part of the height field, so the solid stays closed.
#pragma once

#include <optional>

#include "core/heightfield.h"
#include "core/outline.h"
#include "core/remarks.h"
#include "overlay/markings.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Raises routes, points, their names, the legend and the terrain's contours by `rise` metres, and returns the highest
/// sample. It uses only the terrain's `size`, `place` and `contours`. Warns if the grid is too coarse to show them.
/// Lettering stays within `outline`, if that is not null.
double emboss(Heightfield& field, double rise, const Overlays& overlays, const Terrain& terrain, const Outline* outline,
              Remarks& remarks);

/// Vertices a centimetre that are enough for the finest stroke, on a model whose longest side is `side` metres.
double emboss_resolution(double side, std::optional<double> letter_height);

/// Warns if the terrain, now meshed, has too few triangles to keep what was raised.
void check_embossed_mesh(const Terrain& terrain, double rise, Remarks& remarks);

}  // namespace terrabake
