// Faults of a source that would draw lines in the maps: heights that were rounded to few levels, such as 8 bits, and a
// grid that was resampled by its nearest samples.
#pragma once

#include "core/heightfield.h"

namespace terrabake {

/// The step between the field's heights, if it would show on cells of this width, and otherwise zero.
float terrace_step(const Heightfield& field, double cell);

/// A smooth surface that rounds to the same heights. Unlike `deterrace` it works after resampling, so its cost does not
/// grow with the grid. One of the source's cells spans `source_cells` of the field's, which are `cell` wide.
Heightfield without_terraces(const Heightfield& field, float step, double source_cells, double cell);

/// How many samples away a height still counts in that, where `source_cells` is 1 and where it is one half.
inline constexpr int terrace_reach = 40;
inline constexpr int halved_terrace_reach = 24;

/// Whether whole rows or columns are far steeper than those beside them. The rules then take their slopes from the
/// field blurred by `stripe_sigma` of its cells.
bool has_stripes(const Heightfield& field);
inline constexpr double stripe_sigma = 1.3;

}  // namespace terrabake
