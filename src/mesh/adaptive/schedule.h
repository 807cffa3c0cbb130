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

/// After `first_collapse`, so many rounds of relaxing and then collapsing.
struct Schedule {
    int rounds = 0;
    std::optional<RelaxOptions> relax;
    CollapseOptions collapse;
    double usual_gain = 0;  ///< The share of triangles that the first round takes, where `first_collapse` took half.
    bool is_only_for_cap = false;  ///< At a bound `whole_collapse` takes the place of all passes.
};

/// Under a cap `normal` needs a second pass, to steer to the count.
constexpr Schedule schedule_for(Effort effort) {
    if (effort == Effort::fast) return {};
    if (effort == Effort::best) return {8, RelaxOptions{.random_directions = 2}, {}, 0.13};
    return {.rounds = 1, .collapse = {.edges_per_vertex = 4}, .usual_gain = 0.093, .is_only_for_cap = true};
}

/// At a bound `normal` usually needs one pass. Where triangles are so small that few sites are open, it tries more
/// edges. `share_of_grid` is the refined mesh's share of the full grid's triangles.
constexpr CollapseOptions whole_collapse(double share_of_grid) {
    return {.edges_per_vertex = share_of_grid < 0.25 ? 4 : 5, .merges_per_vertex = 6};
}

/// Ground of which that pass leaves little, such as smooth ridges, has more to give. So has a mesh near the full grid,
/// and a small mesh takes hardly any time.
constexpr bool repays_second_collapse(double share_of_grid, double refined, double left) {
    return left < 4096 || left < refined * (share_of_grid < 0.4 ? 0.4375 : 0.6875);
}

}  // namespace terrabake::adaptive
