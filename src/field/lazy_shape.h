#pragma once

#include <optional>

#include "field/lazy_field.h"
#include "field/shape.h"

namespace terrabake {

/// A source whose own field has a size and no heights.
struct LazySource {
    Source source;
    LazyField heights;
};

struct LazyShape {
    ShapedField shaped;  ///< With neither heights nor voids.
    LazyField heights;
    std::optional<LazyField> voids;  ///< A mask, if the source had any.
    double level = 0;                ///< `Source::level` in metres of the model.
};

/// As `shape_field`, to the last bit. Only past `most_held_samples` do filled voids and --deterrace differ a little.
LazyShape shape_lazily(LazySource lazy, const ShapeOptions& options, Remarks& remarks);

}  // namespace terrabake
