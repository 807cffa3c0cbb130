// Pull and push (Gortler and others, "The Lumigraph"), relaxed at each level.
#include "mesh/cut/extend.h"

#include <algorithm>
#include <cstddef>

namespace terrabake::cut {

void extend_smoothly(Heightfield& field, const std::vector<std::uint8_t>& kept) {
    constexpr int sweeps = 4;
    if (field.heights.size() == 1 || std::ranges::find(kept, 0) == kept.end()) return;

    Heightfield coarse{(field.columns + 1) / 2, (field.rows + 1) / 2};
    coarse.heights.resize(coarse.index(0, coarse.rows));
    std::vector<std::uint8_t> counts(coarse.heights.size());
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            if (kept[field.index(column, row)] == 0) continue;
            // A running mean, so that level ground stays exactly level.
            const std::size_t index = coarse.index(column / 2, row / 2);
            float& mean = coarse.heights[index];
            mean += (field.at(column, row) - mean) / static_cast<float>(++counts[index]);
        }
    }
    extend_smoothly(coarse, counts);

    const auto replace_others = [&](auto value_at) {
        for (int row = 0; row < field.rows; ++row) {
            for (int column = 0; column < field.columns; ++column) {
                if (kept[field.index(column, row)] == 0) field.at(column, row) = value_at(column, row);
            }
        }
    };
    const auto clamped = [](const Heightfield& grid, int column, int row) {
        return grid.at(std::clamp(column, 0, grid.columns - 1), std::clamp(row, 0, grid.rows - 1));
    };
    replace_others([&](int column, int row) {
        const auto along = [&](int z) {
            const float nearest = clamped(coarse, column / 2, z);
            return nearest + (clamped(coarse, column / 2 + column % 2 * 2 - 1, z) - nearest) / 4;
        };
        const float nearest = along(row / 2);
        return nearest + (along(row / 2 + row % 2 * 2 - 1) - nearest) / 4;
    });
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        replace_others([&](int column, int row) {
            return ((clamped(field, column - 1, row) + clamped(field, column + 1, row)) +
                    (clamped(field, column, row - 1) + clamped(field, column, row + 1))) /
                   4;
        });
    }
}

}  // namespace terrabake::cut
