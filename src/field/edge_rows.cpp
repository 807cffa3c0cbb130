#include "field/edge_rows.h"

#include <utility>

namespace terrabake {

EdgeRows::EdgeRows(const LazyField& field)
    : places_{{{0, 0, field.columns, 1},
               {0, field.rows - 1, field.columns, 1},
               {0, 0, 1, field.rows},
               {field.columns - 1, 0, 1, field.rows}}} {
    for (std::size_t side = 0; side < sides.size(); ++side) {
        sides[side] = {.columns = static_cast<int>(places_[side].samples()),
                       .rows = 1,
                       .heights = field.read(places_[side]).heights};
    }
}

void EdgeRows::write_to(LazyField& field) const {
    field = edited(std::move(field),
                   [edges = *this](Heightfield& heights, const Window& window) { edges.write_to(heights, window); });
}

void EdgeRows::write_to(Heightfield& field, const Window& window) const {
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const Window shared = overlap_of(places_[side], window);
        for (std::int64_t y = shared.top; y < shared.top + shared.rows; ++y) {
            for (std::int64_t x = shared.left; x < shared.left + shared.columns; ++x) {
                field.at(static_cast<int>(x - window.left), static_cast<int>(y - window.top)) =
                    sides[side].heights[static_cast<std::size_t>(side < 2 ? x : y)];
            }
        }
    }
}

}  // namespace terrabake
