// Parts of a source that has been read.
#pragma once

#include "core/source.h"
#include "field/lazy_field.h"
#include "read/read.h"

namespace terrabake {

/// The box round the samples that are no voids, and one more on each side, where the edge between them lies. Its
/// columns are zero if all are voids.
Window window_of_data(const LazyField& field);

/// The largest central part whose width is `aspect` times its depth, to the nearest sample.
Window window_of_aspect(const LazyField& field, double aspect);

/// Keeps only a window that lies within the field, with cells of the same size. The field may have no heights.
void cut_source(Source& source, const Window& window);

}  // namespace terrabake
