// Vector loops over the samples under one triangle. Each gives the same bits at every vector width.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "mesh/adaptive/point.h"
#include "mesh/adaptive/samples.h"

namespace terrabake::adaptive {

/// A triangle, and for the edge from each corner to the next whether the samples on it are left out.
/// The samples at the corners always are.
struct ScanTriangle {
    std::array<Point, 3> corners;
    std::array<bool, 3> open_edges{};
};

struct Place {
    std::int32_t x = -1;
    std::int32_t z = -1;

    bool found() const { return x >= 0; }
};

/// Of the samples further than `bound` from the triangle, the one that is best made a vertex: a large error counts,
/// and so does lying well inside. In a large triangle it may be only nearly the best.
Place worst_sample(const Samples& samples, const ScanTriangle& triangle, float bound);

/// The sum of a power of (error / bound) under the two triangles of a quadrilateral that is split from its first corner
/// to its third, on every `row_step`th row. Its own sides are left out. Nothing if a sample is past the bound.
std::optional<float> split_cost(const Samples& samples, const std::array<Point, 4>& corners, float bound, int row_step,
                                Power power);

struct ErrorSums {
    double largest = 0;
    double squares = 0;

    void add(const ErrorSums& other) {
        largest = std::max(largest, other.largest);
        squares += other.squares;
    }
};

/// Sums in single precision, so give it a few hundred triangles at most.
ErrorSums measure_errors(const Samples& samples, std::span<const ScanTriangle> triangles);

}  // namespace terrabake::adaptive
