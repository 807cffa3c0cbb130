// Separable filters. Each keeps a plane that plane up to its rim, and makes no height outside those it is drawn from.
#pragma once

#include "core/heightfield.h"

namespace terrabake {

struct LazyField;

/// The same ground on another grid. Each side of the new rim depends on that side of the old rim alone, bit for bit,
/// so neighbouring tiles stay joined. An axis that keeps its count is not touched.
Heightfield resample(Heightfield field, int columns, int rows);

/// The same, for a field that is still needed. Shrinking takes no copy of it.
Heightfield resample_copy(const Heightfield& field, int columns, int rows);

/// A Gaussian of `sigma` samples, in a time that does not grow with `sigma`.
Heightfield blur(Heightfield field, double sigma);

/// Both give the same bits for a field that is not held. Blurring is done at once, and resampling as it is read.
LazyField resample_lazily(LazyField field, int columns, int rows);
LazyField blur_lazily(LazyField field, double sigma);

}  // namespace terrabake
