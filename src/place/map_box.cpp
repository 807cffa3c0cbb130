#include "place/map_box.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>

namespace terrabake {

bool is_finite(const glm::dvec2& point) {
    return std::isfinite(point.x) && std::isfinite(point.y);
}

MapBox box_round(const MapPoints& points) {
    MapBox box;
    for (const glm::dvec2& point : points) {
        if (is_finite(point)) box = union_of(box, {point, point});
    }
    return box;
}

MapBox overlap_of(const MapBox& first, const MapBox& second) {
    const MapBox overlap{glm::max(first.low, second.low), glm::min(first.high, second.high)};
    return overlap.is_empty() ? MapBox{} : overlap;
}

MapBox union_of(const MapBox& first, const MapBox& second) {
    return {glm::min(first.low, second.low), glm::max(first.high, second.high)};
}

MapPoints points_over(const MapBox& box) {
    constexpr int steps = 16;
    MapPoints points;
    for (int row = 0; row <= steps; ++row) {
        for (int column = 0; column <= steps; ++column) {
            points.push_back(box.low + box.size() * (glm::dvec2(column, row) / (1.0 * steps)));
        }
    }
    return points;
}

MapBox rim_of(const Window& window) {
    const glm::dvec2 corner(window.left, window.top);
    return {corner + 0.5, corner + glm::dvec2(window.columns, window.rows) - 0.5};
}

MapBox rim_of(const MapExtent& extent) {
    return rim_of(Window{0, 0, extent.columns, extent.rows});
}

Window samples_in(const MapBox& box) {
    if (box.is_empty()) return {};
    // The slack keeps a sample that lies on the edge but for rounding.
    constexpr double slack = 1e-3;
    constexpr double farthest = 1e15;
    const glm::dvec2 first = glm::clamp(glm::ceil(box.low - 0.5 - slack), -farthest, farthest);
    const glm::dvec2 count = glm::clamp(glm::floor(box.high - 0.5 + slack), -farthest, farthest) - first + 1.0;
    if (count.x < 1 || count.y < 1) return {};
    const auto whole = [](double value) { return static_cast<std::int64_t>(value); };
    return {whole(first.x), whole(first.y), whole(count.x), whole(count.y)};
}

glm::dvec2 on_map(const MapGrid& grid, const glm::dvec2& point) {
    const std::array<double, 6>& t = grid.transform;
    return {t[0] + (t[1] * point.x + t[2] * point.y), t[3] + (t[4] * point.x + t[5] * point.y)};
}

glm::dvec2 on_grid(const MapGrid& grid, const glm::dvec2& point) {
    const std::array<double, 6>& t = grid.transform;
    const glm::dvec2 from(point.x - t[0], point.y - t[3]);
    return glm::dvec2(t[5] * from.x - t[2] * from.y, t[1] * from.y - t[4] * from.x) / (t[1] * t[5] - t[2] * t[4]);
}

MapExtent part_of(const MapGrid& grid, const Window& window) {
    MapExtent part{grid, window.columns, window.rows};
    const glm::dvec2 corner = on_map(grid, {window.left, window.top});
    part.grid.transform[0] = corner.x;
    part.grid.transform[3] = corner.y;
    return part;
}

MapGrid plain_grid(const std::string& crs) {
    return {pixel_grid().transform, crs};
}

double turns_toward(const MapBox& box, double x, double turn) {
    return turn > 0 && !box.is_empty() ? turn * std::nearbyint((x - box.centre().x) / turn) : 0;
}

MapBox meeting(const MapBox& box, const MapBox& extent, double turn) {
    const MapBox near = box.moved({turns_toward(box, extent.centre().x, turn), 0});
    if (turn == 0 || extent.size().x + 1.5 < turn) return overlap_of(near, extent);
    const glm::dvec2 reach(turn / 2, 0);
    return overlap_of(
        near, {glm::dvec2(near.centre().x, extent.low.y) - reach, glm::dvec2(near.centre().x, extent.high.y) + reach});
}

}  // namespace terrabake
