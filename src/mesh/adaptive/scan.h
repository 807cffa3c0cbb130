// The vector loops over the samples under a triangle. Each gives the same bits at every vector width.
#pragma once

#include <array>
#include <optional>

#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

/// A triangle, and for the edge from each corner to the next whether the samples on it are left out.
/// The samples at the corners always are.
struct ScanTriangle {
    std::array<Point, 3> corners;
    std::array<bool, 3> open_edges{};
};

/// Of the samples further than `bound` from the triangle, the one that is best made a vertex: a large error counts,
/// and so does lying well inside. Looks at every `row_step`th row. The point's height is the sample's.
std::optional<Point> worst_sample(const Samples& samples, const ScanTriangle& triangle, float bound, int row_step);

/// Narrows `heights` to those of the fan's centre that keep the samples under the fan within `bound`.
/// Those on its outer edges do not depend on the centre and are left out. Stops as soon as none is left.
Interval centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights);

/// The sum of (error / bound)^8 under a fan, and how it changes as the centre rises, in bounds.
struct FanCost {
    Interval heights;  ///< As from `centre_heights`. If empty, the rest is not set.
    float cost;
    float slope;
    float curvature;
};

FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights);

struct ErrorSums {
    float largest = 0;
    std::array<double, widest_vector> squares{};  ///< By column, so that their order does not depend on the width.
};

void add_errors(const Samples& samples, const ScanTriangle& triangle, ErrorSums& sums);

}  // namespace terrabake::adaptive
