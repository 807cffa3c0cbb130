#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <vector>

#include "core/model_frame.h"
#include "place/map_box.h"
#include "place/projections.h"

namespace terrabake {

/// Where each sample of one grid falls on another. PROJ is asked only at the corners of patches, which are small enough
/// to interpolate to a fortieth of a sample.
class Warp {
public:
    static constexpr int largest_patch = 128;

    Warp(const PointTransform& transform, int columns, int rows) : Warp(transform, {0, 0, columns, rows}) {}

    /// Of a window alone. One that begins at multiples of `largest_patch` has the positions that it has in the whole.
    Warp(const PointTransform& transform, const Window& window);

    /// Round all the positions.
    MapBox reach() const;

    /// How many columns and rows of the other grid one sample spans, where that is least: near a pole it has no bound.
    /// Infinite where no sample can tell.
    glm::dvec2 least_stride() const;

    /// Calls `visit(column, row, position)` on many threads, once for each sample that has a position.
    template <class Visit>
    void for_each(Visit visit) const {
        for_each_patch([&](const Patch& patch) {
            const int right = std::min(patch.left + patch.side, columns_);
            for (int row = patch.top; row < std::min(patch.top + patch.side, rows_); ++row) {
                const double down = 1.0 * (row - patch.top) / patch.side;
                const glm::dvec2 first = glm::mix(patch.corners[0], patch.corners[2], down);
                const glm::dvec2 step =
                    (glm::mix(patch.corners[1], patch.corners[3], down) - first) / (1.0 * patch.side);
                for (int column = patch.left; column < right; ++column) {
                    visit(column, row, first + step * (1.0 * (column - patch.left)));
                }
            }
        });
    }

private:
    struct Patch {
        int left;
        int top;
        int side;
        std::array<glm::dvec2, 4> corners;  ///< Of its first sample and of the first of the next patches, row by row.
    };

    void cover(const PointTransform& transform, int left, int top, int side);
    void for_each_patch(const std::function<void(const Patch&)>& visit) const;

    int columns_;  ///< From the grid's first to the window's last.
    int rows_;
    std::vector<Patch> patches_;
};

/// The grid of `columns` by `rows` cells that covers a model from rim to rim, on its source's map.
MapGrid grid_over(const ModelFrame& frame, double columns, double rows);

}  // namespace terrabake
