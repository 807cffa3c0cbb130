#include "world/dress/water_guide.h"

#include <algorithm>
#include <cfloat>
#include <glm/common.hpp>
#include <utility>

#include "core/placement.h"

namespace terrabake {
namespace {

/// How many cells an inlet may run on between the guide's samples.
constexpr int longest_inlet = 4;

glm::ivec2 nearest_on_grid(const glm::dvec2& place, const glm::dvec2& size, const glm::ivec2& count) {
    return glm::clamp(place / size + 0.5, 0.0, 1.0) * glm::dvec2(count - 1) + 0.5;
}

}  // namespace

WaterGuide::WaterGuide(const WaterBodies& bodies, const ShapedField& picks, bool is_full_grid)
    : size_(bodies.levels.width, bodies.levels.depth),
      count_(bodies.levels.columns, bodies.levels.rows),
      is_full_grid_(is_full_grid),
      cells_(bodies.levels.heights.size()) {
    if (cells_.empty()) return;
    const Heightfield& field = picks.field;
    has_border_ = size_.x < field.width - bodies.levels.cell_width() / 4;
    const double sea = picks.elevations ? y_of_elevation(*picks.elevations, 0) : 0;
    rounding_ = static_cast<float>(8 * FLT_EPSILON * (std::abs(sea) + picks.height));

    double strays = 0;
    std::size_t stray_count = 0;
    std::size_t level_count = 0;
    for (int row = 0; row < count_.y; ++row) {
        for (int column = 0; column < count_.x; ++column) {
            const float level = bodies.levels.at(column, row);
            if (std::isnan(level)) continue;
            const glm::ivec2 pick = nearest_on_grid({bodies.levels.x_of(column), bodies.levels.z_of(row)},
                                                    {field.width, field.depth}, {field.columns, field.rows});
            const std::size_t index = field.index(pick.x, pick.y);
            const bool is_deep = bodies.ground.at(column, row) < level;
            cells_[bodies.levels.index(column, row)] = {level, 0, is_deep,
                                                        !picks.voids.empty() && picks.voids[index] != 0};
            if (is_deep) continue;
            ++level_count;
            if (const float stray = std::abs(field.heights[index] - level); stray > rounding_) {
                strays += stray;
                ++stray_count;
            }
        }
    }
    if (stray_count > level_count / 20) noise_ = static_cast<float>(1.5 * strays / static_cast<double>(stray_count));
    if (!is_full_grid) spread_ashore(bodies);
}

void WaterGuide::spread_ashore(const WaterBodies& bodies) {
    const auto for_each_beside = [&](int cell, auto visit) {
        if (cell % count_.x > 0) visit(cell - 1);
        if (cell % count_.x + 1 < count_.x) visit(cell + 1);
        if (cell >= count_.x) visit(cell - count_.x);
        if (cell + count_.x < count_.x * count_.y) visit(cell + count_.x);
    };
    std::vector<int> front;
    for (int cell = 0; cell < count_.x * count_.y; ++cell) {
        if (std::isnan(cells_[cell].level)) continue;
        for_each_beside(cell, [&](int other) { cells_[cell].ashore |= std::isnan(cells_[other].level) ? 1 : 0; });
        if (cells_[cell].ashore > 0) front.push_back(cell);
    }
    for (std::size_t next = 0; next < front.size() && cells_[front[next]].ashore <= longest_inlet; ++next) {
        Cell reached = cells_[front[next]];
        ++reached.ashore;
        for_each_beside(front[next], [&](int other) {
            // Land that lies under the sea's level was left dry on purpose.
            const bool is_polder = reached.is_deep && bodies.ground.heights[other] < reached.level;
            if (!std::isnan(cells_[other].level) || is_polder) return;
            cells_[other] = reached;
            front.push_back(other);
        });
    }
}

WaterGuide::Cell WaterGuide::at(const glm::dvec2& place) const {
    const glm::dvec2 beyond = glm::abs(place) - size_ * (0.5 + 1e-9);
    if (cells_.empty() || (has_border_ && std::max(beyond.x, beyond.y) > 0)) return {};
    const glm::ivec2 cell = nearest_on_grid(place, size_, count_);
    return cells_[static_cast<std::size_t>(cell.y) * count_.x + cell.x];
}

bool WaterGuide::floods(const Cell& cell, float height) const {
    if (cell.is_deep) return height <= cell.level + rounding_;
    // Only a clear island rises from open water, and beside a lake the ground may fall away below it.
    if (cell.ashore == 0) return height <= cell.level + rounding_ + 4 * noise_;
    return std::abs(height - cell.level) <= rounding_ + noise_;
}

}  // namespace terrabake
