// The ways to an outline. Each lies within a rectangle of `width` by `depth` that is centred on the origin.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/heightfield.h"
#include "core/outline.h"

namespace terrabake {

/// The largest that fits.
Outline circle_outline(double width, double depth);

/// The largest regular one that fits with two corners along X, or along Z in a rectangle that is much deeper than wide.
Outline hexagon_outline(double width, double depth);

/// The union of polygons, each an outer ring and then its holes. They may be dense, wound either way, closed by a
/// repeated point or not, touch or cross anything, and reach past the rectangle. No rings if nothing is left.
Outline polygon_outline(std::span<const std::vector<OutlineRing>> polygons, double width, double depth);

/// A smooth line between the samples that hold data and the voids, which are those that are not 0 in `is_void`.
/// A speck of either kind that is smaller than a cell is passed over. No rings if nothing is left.
Outline data_outline(const Heightfield& field, std::span<const std::uint8_t> is_void);

/// What lies inside both.
Outline intersect_outlines(const Outline& a, const Outline& b, double width, double depth);

}  // namespace terrabake
