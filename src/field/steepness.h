#pragma once

#include "field/lazy_field.h"

namespace terrabake {

/// The rise over run that a tenth of the ground exceeds, with the field laid out on `width` by `depth`. It is measured
/// over runs that the eye sees on a model, and leaves out voids and level ground such as a sea. Zero if all is level.
double steep_slope(const LazyField& field, double width, double depth);

}  // namespace terrabake
