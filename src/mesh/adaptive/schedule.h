// What each effort does after refinement. The figures were chosen on terrains of many kinds for triangles per second.
#pragma once

#include <optional>

#include "mesh/adaptive/improve.h"
#include "mesh/mesher.h"

namespace terrabake::adaptive {

/// The first of several passes meets a mesh with room everywhere. Asking little of each vertex shares that out evenly.
inline constexpr CollapseOptions first_collapse{.edges_per_vertex = 2, .merges_per_vertex = 2};

/// Under a cap, once the count has arrived. No more room is needed then, so it lowers the RMS error.
inline constexpr RelaxOptions last_relax{.power = Power::second};

/// A collapse, and then so many rounds of relaxing and collapsing.
struct Schedule {
    std::optional<CollapseOptions> opening;
    int rounds = 0;
    std::optional<RelaxOptions> relax;
    CollapseOptions collapse;
    double usual_gain = 0;  ///< The share of triangles that the first round takes, where the opening took half.
};

/// `normal` collapses twice, so that under a cap the second pass can be steered to the count.
constexpr Schedule schedule_for(Effort effort) {
    if (effort == Effort::fast) return {};
    if (effort == Effort::best) return {first_collapse, 8, RelaxOptions{.random_directions = 2}, {}, 0.12};
    return {first_collapse, 1, std::nullopt, {.edges_per_vertex = 4}, 0.092};
}

/// At a bound one pass is enough, unless triangles are so large that sixteen sites are a thin search. Where they are so
/// small that few sites are open, it tries more edges. `share_of_grid` is the refined mesh's share of the full grid's
/// triangles.
constexpr Schedule schedule_at_bound(Effort effort, double share_of_grid) {
    if (effort != Effort::normal || share_of_grid < 0.02) return schedule_for(effort);
    return {CollapseOptions{.edges_per_vertex = share_of_grid < 0.25 ? 4 : 5, .merges_per_vertex = 6}};
}

}  // namespace terrabake::adaptive
