// Vector loops over the samples under a fan. Each gives the same bits at every vector width.
// They leave out the centre's own sample, and those on the first spoke of an open fan.
#pragma once

#include <array>
#include <glm/vec2.hpp>

#include "mesh/adaptive/fan.h"
#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

struct CentreHeights {
    Interval heights;

    /// If there is no height: the samples that push the centre furthest up and furthest down, or ones close to them.
    std::array<Point, 2> witnesses;
};

/// Narrows `heights` to those of the centre that keep the samples within `bound`. They come out most exactly near the
/// height that the centre has.
CentreHeights centre_heights(const Samples& samples, const Fan& fan, float bound, Interval heights);

/// What `fan_cost` adds up.
struct CostRule {
    Power power;
    int row_step;  ///< It looks at every so many rows of the grid. A power of two.

    /// If not zero, it also finds `FanCost::pull`. No triangle's slope, in metres a cell, may differ from `mean_slope`
    /// by more than this along either axis.
    float slope_range = 0;
    glm::vec2 mean_slope{};
};

/// The sum of a power of (error / bound) under a fan, and how it changes as the centre rises by bounds.
struct FanCost {
    Interval heights;  ///< As from `centre_heights`. If empty, the rest is not set.
    float cost;
    float slope;
    float curvature;
    glm::vec2 pull;  ///< `slope`, with each triangle's part times how far its own slope is from the mean.
};

FanCost fan_cost(const Samples& samples, const Fan& fan, float bound, Interval heights, const CostRule& rule);

}  // namespace terrabake::adaptive
