// Passes over a mesh that is within its tolerance, and stays so.
#pragma once

#include <cstdint>
#include <functional>

#include "mesh/adaptive/refine.h"
#include "mesh/adaptive/squares.h"
#include "mesh/adaptive/tolerance.h"

namespace terrabake::adaptive {

struct CollapseOptions {
    std::int64_t least_triangles = 0;  ///< Stops rather than go below this.

    bool allow_slivers = false;
    int edges_per_vertex = 1000;   ///< The shortest so many are tried.
    int merges_per_vertex = 1000;  ///< How often in a row one vertex may swallow a neighbour.
    int extra_places = 0;          ///< For the merged vertex, beyond the edge's ends and middle.
};

struct RelaxOptions {
    bool flip = true;
    int directions = 2;  ///< Along which each vertex tries a step, from 0 to 4.
    Power power = Power::eighth;
};

/// Replaces the two ends of each edge by one vertex, wherever some height for it keeps the tolerance.
void collapse_edges(Draft& draft, const Tolerance& tolerance, const CollapseOptions& options);

/// Flips edges and moves vertices to lower the largest errors, which makes room for more collapses.
void relax(Draft& draft, const Tolerance& tolerance, const RelaxOptions& options);

/// Runs `edit` on squares of nodes, sorted by place, until it has left none for later.
void sweep_nodes(Draft& draft, const Samples& samples, std::int64_t least_triangles,
                 const std::function<void(Task&)>& edit);

}  // namespace terrabake::adaptive
