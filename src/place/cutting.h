// Parts of a source that is in memory.
#pragma once

#include "core/heightfield.h"
#include "core/source.h"
#include "read/read.h"

namespace terrabake {

/// The box round the samples that are no voids, and one more on each side, where the edge between them lies. Its
/// columns are zero if all are voids.
Window window_of_data(const Heightfield& field);

/// The largest central part whose width is `aspect` times its depth, to the nearest sample.
Window window_of_aspect(const Heightfield& field, double aspect);

/// Keeps only a window that lies within the field, with cells of the same size.
void cut_source(Source& source, const Window& window);

}  // namespace terrabake
