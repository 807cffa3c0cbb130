#pragma once

#include <cstddef>
#include <limits>

#include "core/heightfield.h"

namespace terrabake {

/// Of the samples that are not voids. Where all are, `lowest` is above `highest`.
struct HeightSummary {
    float lowest;
    float highest;
    std::size_t voids;
};

inline constexpr HeightSummary empty_summary{std::numeric_limits<float>::infinity(),
                                             -std::numeric_limits<float>::infinity(), 0};

HeightSummary merged(const HeightSummary& a, const HeightSummary& b);

HeightSummary summarise_heights(const Heightfield& field);

/// Of the samples that are not voids, of which there must be one.
double mean_height(const Heightfield& field);

}  // namespace terrabake
