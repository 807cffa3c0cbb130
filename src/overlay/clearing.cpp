#include "overlay/clearing.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "overlay/marking/distance_field.h"
#include "overlay/marking/style.h"

namespace terrabake {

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

    // Routes and pins are narrow, so what is near their edges includes what is inside.
    const double reach = margin / cell_ + 1;
    const auto is_lit = [](const MarkingVertex& vertex) { return vertex.normal != std::array<float, 3>{}; };
    const auto cell_of = [&](const MarkingVertex& v) {
        return (Point(v.position[0], v.position[2]) - corner_) / cell_;
    };
    for (std::size_t i = 0; i < markings.indices.size(); ++i) {
        const MarkingVertex& from = markings.vertices[markings.indices[i]];
        const MarkingVertex& to = markings.vertices[markings.indices[i % 3 == 2 ? i - 2 : i + 1]];
        if (is_lit(from)) continue;  // The plaque.
        marking::for_each_point_near(cell_of(from), cell_of(to), reach, count_, [&](int column, int row, double) {
            cells_[static_cast<std::size_t>(row) * count_.x + column] = true;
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
