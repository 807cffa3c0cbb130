// The terrain's size and grid, from the source's extent and the options.
#pragma once

#include "core/limits.h"
#include "core/remarks.h"
#include "core/source.h"
#include "field/lazy_field.h"
#include "field/shape.h"

namespace terrabake {

/// One horizontal axis of the finished terrain.
struct Side {
    double length = 0;  ///< Metres, the border included.
    int cells = 0;      ///< Under the source.
    int margin = 0;     ///< Cells of border at each end.

    int samples() const { return cells + 2 * margin + 1; }
    double source_length() const { return length * cells / (cells + 2 * margin); }
};

struct Layout {
    Side x;
    Side z;
    double height = 0;        ///< Metres for the whole of `value_span`; zero where that is.
    double scale = 1;         ///< The source's lengths over the model's. Where the axes differ, their geometric mean.
    double exaggeration = 1;  ///< The whole factor against true scale, for a source that has one.
};

/// Throws a usage Error for a value out of range, or for options that do not suit each other or the source's kind.
void check_shape_options(const Source& source, const ShapeOptions& options);

/// `extent` gives the source's grid and its own width and depth; only `natural_height` reads its heights.
Layout lay_out(const Source& source, const LazyField& extent, double value_span, const ShapeOptions& options,
               const limits::GridLimit& limit, Remarks& remarks);

}  // namespace terrabake
