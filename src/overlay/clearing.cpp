#include "overlay/clearing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "overlay/marking/distance_field.h"
#include "overlay/marking/style.h"

namespace terrabake {
namespace {

bool is_inside(const marking::Point& point, const std::array<marking::Point, 3>& corners) {
    int sides = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const marking::Point edge = corners[(i + 1) % 3] - corners[i];
        const marking::Point to_point = point - corners[i];
        sides += edge.x * to_point.y > edge.y * to_point.x ? 1 : edge.x * to_point.y < edge.y * to_point.x ? -1 : 0;
    }
    return std::abs(sides) == 3;
}

}  // namespace

Clearing::Clearing(const Terrain& terrain, double margin) {
    using marking::Point;
    const Markings& markings = terrain.markings;
    if (markings.indices.empty()) return;
    const marking::Box box = marking::footprint(terrain);
    corner_ = box.low;
    // No finer than the margin needs, which keeps the work for each edge small.
    cell_ = std::max(marking::longest_side(terrain) / 2048, margin / 4);
    count_ = glm::ceil(box.size() / cell_) + 1.0;
    cells_.resize(static_cast<std::size_t>(count_.x) * count_.y);

    const double reach = margin / cell_ + 1;
    const auto is_lit = [](const MarkingVertex& vertex) { return vertex.normal != std::array<float, 3>{}; };
    const auto cell_of = [&](const MarkingVertex& v) {
        return (Point(v.position[0], v.position[2]) - corner_) / cell_;
    };
    const auto clear = [&](int column, int row) { cells_[static_cast<std::size_t>(row) * count_.x + column] = true; };
    for (std::size_t first = 0; first + 2 < markings.indices.size(); first += 3) {
        if (is_lit(markings.vertices[markings.indices[first]])) continue;  // The plaque.
        std::array<Point, 3> corners{};
        marking::Box bounds;
        for (std::size_t i = 0; i < 3; ++i) {
            corners[i] = cell_of(markings.vertices[markings.indices[first + i]]);
            bounds.add(corners[i]);
        }
        for (std::size_t i = 0; i < 3; ++i) {
            marking::for_each_point_near(corners[i], corners[(i + 1) % 3], reach, count_,
                                         [&](int column, int row, double) { clear(column, row); });
        }
        marking::for_each_grid_point(bounds, count_, [&](int column, int row) {
            if (is_inside(Point(column, row), corners)) clear(column, row);
        });
    }
}

bool Clearing::covers(double x, double z) const {
    if (cells_.empty()) return false;
    const glm::dvec2 nearest = glm::round((glm::dvec2(x, z) - corner_) / cell_);
    const glm::ivec2 cell = glm::clamp(nearest, glm::dvec2(0), glm::dvec2(count_ - 1));
    return cells_[static_cast<std::size_t>(cell.y) * count_.x + cell.x];
}

}  // namespace terrabake
