#include "place/warp.h"

#include <tbb/parallel_for_each.h>

#include <cmath>
#include <glm/geometric.hpp>

namespace terrabake {
namespace {

constexpr double patch_tolerance = 0.025;

}  // namespace

Warp::Warp(const PointTransform& transform, const Window& window)
    : columns_(static_cast<int>(window.left + window.columns)), rows_(static_cast<int>(window.top + window.rows)) {
    for (auto top = static_cast<int>(window.top); top < rows_; top += largest_patch) {
        for (auto left = static_cast<int>(window.left); left < columns_; left += largest_patch)
            cover(transform, left, top, largest_patch);
    }
}

void Warp::cover(const PointTransform& transform, int left, int top, int side) {
    if (left >= columns_ || top >= rows_) return;
    MapPoints points;
    for (int i = 0; i < 9; ++i) points.push_back(glm::dvec2(left, top) + glm::dvec2(i % 3, i / 3) * (side / 2.0) + 0.5);
    transform(points);
    // Rounded, so that the last bit of a maths library's answer cannot change a bake.
    for (glm::dvec2& point : points) point = glm::round(point * 4096.0) / 4096.0;
    if (side == 1) {
        if (is_finite(points[0])) patches_.push_back({left, top, 1, {points[0], points[0], points[0], points[0]}});
        return;
    }
    // Where the other grid is much the finer, its samples are averaged, and a fortieth of this grid's will do.
    const double stride = std::min(glm::distance(points[0], points[2]), glm::distance(points[0], points[6])) / side;
    bool is_flat = std::ranges::all_of(points, is_finite);
    for (int i = 0; i < 9; ++i) {
        const glm::dvec2 share = glm::dvec2(i % 3, i / 3) / 2.0;
        const glm::dvec2 guess =
            glm::mix(glm::mix(points[0], points[2], share.x), glm::mix(points[6], points[8], share.x), share.y);
        is_flat &= glm::distance(guess, points[i]) <= patch_tolerance * std::max(stride, 1.0);
    }
    if (is_flat) {
        patches_.push_back({left, top, side, {points[0], points[2], points[6], points[8]}});
    } else if (std::ranges::any_of(points, is_finite)) {
        for (int i = 0; i < 4; ++i) cover(transform, left + i % 2 * side / 2, top + i / 2 * side / 2, side / 2);
    }
}

MapBox Warp::reach() const {
    MapBox box;
    for (const Patch& patch : patches_) {
        const glm::dvec2 used =
            glm::min(glm::dvec2(columns_ - 1 - patch.left, rows_ - 1 - patch.top) / (1.0 * patch.side), 1.0);
        const glm::dvec2 right = glm::mix(patch.corners[0], patch.corners[1], used.x);
        const glm::dvec2 below_right = glm::mix(patch.corners[2], patch.corners[3], used.x);
        box = union_of(box, box_round({patch.corners[0], right, glm::mix(patch.corners[0], patch.corners[2], used.y),
                                       glm::mix(right, below_right, used.y)}));
    }
    return box;
}

glm::dvec2 Warp::least_stride() const {
    glm::dvec2 least(HUGE_VAL);
    for (const auto& [left, top, side, corners] : patches_) {
        if (side == 1) continue;
        least = glm::min(least,
                         glm::max(glm::abs(corners[1] - corners[0]), glm::abs(corners[2] - corners[0])) / (1.0 * side));
    }
    return least;
}

void Warp::for_each_patch(const std::function<void(const Patch&)>& visit) const {
    tbb::parallel_for_each(patches_, visit);
}

MapGrid grid_over(const ModelFrame& frame, double columns, double rows) {
    const MapBox rim = rim_of(frame.source);
    const glm::dvec2 span = rim.size() * (frame.size / frame.inner_size);
    const glm::dvec2 corner = on_map(frame.source.grid, rim.centre() - span / 2.0);
    const glm::dvec2 cell = span / glm::dvec2(columns, rows);
    const std::array<double, 6>& t = frame.source.grid.transform;
    return {{corner.x, t[1] * cell.x, t[2] * cell.y, corner.y, t[4] * cell.x, t[5] * cell.y}, frame.source.grid.crs};
}

}  // namespace terrabake
