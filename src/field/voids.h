#pragma once

#include "core/heightfield.h"

namespace terrabake {

struct LazyField;

/// Replaces every NaN so that the voids are spanned as by a membrane: smooth, true to a plane around a hole, and never
/// outside the range of the known samples, of which there must be one. Time is in step with the grid.
/// The field may be a single row.
void fill_voids(Heightfield& field);

/// The same in bounded memory. Past `most_held_samples`, a void over a hundred samples wide comes out a little
/// otherwise.
void fill_voids(LazyField& field);

/// Gives each void the height of another field of the same size.
void fill_from(Heightfield& field, const Heightfield& other);

}  // namespace terrabake
