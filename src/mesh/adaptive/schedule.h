// What each effort does after refinement. The figures were chosen on terrains of many kinds for triangles per second.
#pragma once

#include <cstddef>

#include "mesh/adaptive/improve.h"
#include "mesh/mesher.h"

namespace terrabake::adaptive {

/// The first pass meets a mesh with room everywhere. Holding each vertex to two merges shares that room out evenly.
inline constexpr CollapseOptions first_collapse{.edges_per_vertex = 4, .merges_per_vertex = 2};

/// Under a cap, once the count has arrived. No more room is needed then, so it lowers the RMS error.
inline constexpr RelaxOptions last_relax{.flip = false, .directions = 1, .power = Power::second};

/// After `first_collapse`, so many rounds of relaxing and then collapsing.
struct Schedule {
    int rounds;
    RelaxOptions relax;
    CollapseOptions collapse;
};

/// Under a cap the time buys a smaller error on a mesh of known, modest size, so `normal` spends more of it.
constexpr Schedule schedule_for(Effort effort, bool under_cap) {
    if (effort == Effort::fast) return {0, {}, {}};
    if (effort == Effort::best) return {12, {.flip = true, .directions = 2}, {.extra_places = 4}};
    if (under_cap) return {1, {.flip = true, .directions = 2}, {.edges_per_vertex = 6, .extra_places = 2}};
    return {1, {.flip = true, .directions = 1}, {.edges_per_vertex = 3, .extra_places = 1}};
}

}  // namespace terrabake::adaptive
