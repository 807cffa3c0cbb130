#pragma once

#include <optional>

#include "core/remarks.h"
#include "core/source.h"
#include "field/shape.h"

namespace terrabake {

/// `shape_field`, and then what takes a coordinate system: the placement's `crs`, `bounds` and `coordinates`, which are
/// good to a tenth of a cell, and a warning for tiles that will not come out the same size.
ShapedField shape_on_earth(Source source, const ShapeOptions& options, Remarks& remarks);

/// That second half alone, for a field that has its size but need have no heights. `source` is read for its kind, name
/// and unit.
void put_on_earth(ShapedField& shaped, const Source& source, const ShapeOptions& options, Remarks& remarks);

/// Where a source lies, before it has a scale. Nothing if it has no place on Earth.
std::optional<Placement> place_of(const MapExtent& extent);

}  // namespace terrabake
