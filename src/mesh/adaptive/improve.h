// Passes over a mesh that is within its tolerance, and stays so.
#pragma once

#include <bit>
#include <cmath>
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
};

struct RelaxOptions {
    Power power = Power::eighth;
    int random_directions = 0;  ///< Along which each vertex tries a step, after Newton's. Up to 4.
};

/// A large patch is judged by some of its rows, and only the edit that wins is checked on all of them.
inline int row_step_for(float doubled_area) {
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::sqrt(doubled_area) / 20) | 1));
}

/// Replaces the two ends of each edge by one vertex, wherever some height for it keeps the tolerance.
void collapse_edges(Draft& draft, const Tolerance& tolerance, const CollapseOptions& options);

/// Flips edges and moves vertices to lower the largest errors, which makes room for more collapses.
void relax(Draft& draft, const Tolerance& tolerance, const RelaxOptions& options);

/// What a pass works with in one square.
struct Editor {
    const Draft& draft;
    Triangulation& mesh;
    const Tolerance& tolerance;
    const Samples& samples;
    const Plan& plan;
    Task& task;
};

/// Runs `edit` on squares of nodes, sorted by place, until it has left none for later.
void sweep_nodes(Draft& draft, const Tolerance& tolerance, std::int64_t least_triangles,
                 const std::function<void(const Editor&)>& edit);

}  // namespace terrabake::adaptive
