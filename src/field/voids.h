#pragma once

#include "core/heightfield.h"

namespace terrabake {

/// Replaces every NaN so that the voids are spanned as by a membrane: smooth, true to a plane around a hole, and never
/// outside the range of the known samples, of which there must be one. Time is in step with the grid.
/// The field may be a single row.
void fill_voids(Heightfield& field);

}  // namespace terrabake
