// Vector loops over a fan: first with a triangle in each lane, then with a sample in each. Each gives the same bits at
// every vector width.
#pragma once

#include <span>

#include "mesh/adaptive/fan.h"
#include "mesh/adaptive/plan.h"
#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

/// What `count_slivers` returns for a fan with a triangle that is flat or turned over.
inline constexpr int folded = 1 << 30;

int count_slivers(const Plan& plan, const Fan& fan);

/// Narrows `heights` to those of the centre that keep the samples under the fan within `bound`, and stops as soon as
/// none is left. The centre's own sample is left out.
/// `suspects` are samples that are likely to be missed. Trying them first spares half of the scans.
Interval centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights,
                        std::span<const Point> suspects);

/// A high power of the errors makes room under the bound, and their squares give the least RMS error.
enum class Power { second, eighth };

/// The sum of a power of (error / bound) under a fan, and how it changes as the centre rises by bounds.
struct FanCost {
    Interval heights;  ///< As from `centre_heights`. If empty, the rest is not set.
    float cost;
    float slope;
    float curvature;
};

/// Looks at every `row_step`th row.
FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights, int row_step, Power power);

}  // namespace terrabake::adaptive
