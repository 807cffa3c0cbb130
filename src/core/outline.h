// Where a model ends, seen from above. mesh/outlines.h makes outlines.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

namespace terrabake {

/// X and Z in metres of the model. The last point is joined to the first.
using OutlineRing = std::vector<glm::dvec2>;

/// Rings that do not cross. The sum of x0 * z1 - x1 * z0 is positive round a part and negative round a hole.
struct Outline {
    std::vector<OutlineRing> rings;
};

/// Visits every edge, so it suits a few points. For many, use `outline_mask` or ask a `Ground`.
bool is_inside(const Outline& outline, const glm::dvec2& point);

/// 1 inside and 0 outside, row by row, at points from `first` to `last` inclusive. A point on an edge may get either,
/// but those in the first and last rows and columns count as inside where the outline runs along them.
std::vector<std::uint8_t> outline_mask(const Outline& outline, int columns, int rows, const glm::dvec2& first,
                                       const glm::dvec2& last);

}  // namespace terrabake
