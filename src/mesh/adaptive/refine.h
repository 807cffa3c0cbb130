#pragma once

#include <cstdint>

#include "mesh/adaptive/squares.h"
#include "mesh/adaptive/tolerance.h"
#include "mesh/adaptive/triangulation.h"

namespace terrabake::adaptive {

/// A mesh, and what it counts for against a cap.
struct Draft {
    Triangulation mesh;
    std::vector<Slots> blocks{{0, 4}};  ///< The slots in use, in an order that does not depend on the threads.
    std::int64_t triangles = 2;
    std::int64_t rim_edge_cost = 0;  ///< 1 where each rim edge brings a triangle of the base, or else 0.
    bool free_rim = true;  ///< Lets the inside move, add and remove rim vertices, which a neighbour cannot follow.
    std::uint32_t passes = 0;
    bool within_tolerance = true;
};

struct RefineOptions {
    bool with_base = false;
    bool free_rim = true;
    std::int64_t most_triangles = unlimited;
};

/// Inserts vertices until the tolerance is met, or until one more would pass `most_triangles`.
Draft refine(const Tolerance& tolerance, const RefineOptions& options);

}  // namespace terrabake::adaptive
