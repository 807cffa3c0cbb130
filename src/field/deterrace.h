#pragma once

#include "core/heightfield.h"

namespace terrabake {

struct LazyField;

/// The height of a terrace in a field that may have voids. `stored_level` is the step of the file's own numbers, or
/// zero for floating point. The result is larger where 8-bit heights were widened, and zero where there are no steps.
double terrace_level(const Heightfield& field, double stored_level);
double terrace_level(const LazyField& field, double stored_level);

/// Turns steps of `level` back into slopes, moving no sample by more than half of it. The field has no voids, and may
/// be a single row.
void deterrace(Heightfield& field, double level);
void deterrace(LazyField& field, double level);

}  // namespace terrabake
