#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec2.hpp>
#include <vector>

#include "overlay/marking/plane.h"

namespace terrabake::marking {

/// The exact distance from each point (column, row) of a grid to the edge of what `rings` fill by the non-zero rule,
/// row by row. It is positive inside, and stops at `reach`. Rings may overlap, as joined letters do.
std::vector<float> signed_distances(const std::vector<Path>& rings, const glm::ivec2& count, double reach);

/// Calls `visit(column, row)` for the points of a grid that lie in `box`.
template <class Visit>
void for_each_grid_point(const Box& box, const glm::ivec2& count, Visit&& visit) {
    const glm::ivec2 first(glm::clamp(glm::ceil(box.low), Point(0), Point(count)));
    const glm::ivec2 last(glm::clamp(glm::floor(box.high), Point(-1), Point(count - 1)));
    for (int row = first.y; row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column) visit(column, row);
    }
}

/// Calls `visit(column, row, distance)`, once or more, for the points of a grid within `reach` of a segment.
template <class Visit>
void for_each_point_near(const Point& a, const Point& b, double reach, const glm::ivec2& count, Visit&& visit) {
    // In pieces, since the box round a long diagonal is mostly far from it.
    const double pieces = std::max(std::ceil(glm::distance(a, b) / (4 * reach)), 1.0);
    for (int piece = 0; piece < pieces; ++piece) {
        Box box;
        box.add(glm::mix(a, b, piece / pieces));
        box.add(glm::mix(a, b, (piece + 1) / pieces));
        for_each_grid_point(box.grown(reach), count, [&](int column, int row) {
            const double distance = distance_to_segment(Point(column, row), a, b);
            if (distance <= reach) visit(column, row, distance);
        });
    }
}

}  // namespace terrabake::marking
