#pragma once

#include <cstddef>

#include "core/heightfield.h"

namespace terrabake {

/// Of the samples that are not voids. Where all are, `lowest` is above `highest`.
struct HeightSummary {
    float lowest;
    float highest;
    std::size_t voids;
};

HeightSummary summarise_heights(const Heightfield& field);

/// Of the samples that are not voids, of which there must be one.
double mean_height(const Heightfield& field);

}  // namespace terrabake
