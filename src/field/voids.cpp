// Laplace's equation over the voids, by full multigrid on a pyramid of halved grids: Briggs, Henson and McCormick,
// "A Multigrid Tutorial" (2000). Red-black sweeps make the result independent of the threads.
#include "field/voids.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "field/summary.h"

namespace terrabake {
namespace {

constexpr int cycles_per_level = 3;
constexpr int sweeps_per_visit = 2;

// At each open cell, the differences to its neighbours and its load are to sum to zero.
struct MembraneLevel {
    int columns = 0;
    int rows = 0;
    std::vector<float> values;  ///< Heights, and later the corrections to the level below.
    std::vector<float> loads;   ///< Empty while the values are heights.
    std::vector<std::uint8_t> open;
    std::vector<std::pair<int, int>> open_spans;  ///< Of each row, so that small voids cost little.

    std::size_t index(int column, int row) const { return static_cast<std::size_t>(row) * columns + column; }

    // A neighbour beyond the rim counts as the cell itself.
    float residual(int column, int row) const {
        const std::size_t i = index(column, row);
        const float here = values[i];
        const float along = (values[i - (column > 0)] - here) + (values[i + (column + 1 < columns)] - here);
        const float across =
            (values[row > 0 ? i - columns : i] - here) + (values[row + 1 < rows ? i + columns : i] - here);
        return along + across + (loads.empty() ? 0 : loads[i]);
    }

    // Calls `visit(column, row)` for the open cells; with a `step` of 2, for those of one colour of the chessboard.
    template <class Visit>
    void for_open_cells(Visit visit, int step = 1, int colour = 0) const {
        tbb::parallel_for(tbb::blocked_range(0, rows, 8192 / columns + 1), [&](const tbb::blocked_range<int>& range) {
            for (int row = range.begin(); row < range.end(); ++row) {
                const auto [first, end] = open_spans[row];
                for (int column = first + (first + row + colour) % step; column < end; column += step) {
                    if (open[index(column, row)]) visit(column, row);
                }
            }
        });
    }
};

// Opens the cells that are NaN. Returns whether there are any.
bool open_voids(MembraneLevel& level) {
    level.open.resize(level.values.size());
    level.open_spans.assign(level.rows, {level.columns, 0});
    tbb::parallel_for(0, level.rows, [&](int row) {
        auto& [first, end] = level.open_spans[row];
        for (int column = 0; column < level.columns; ++column) {
            float& value = level.values[level.index(column, row)];
            if (!std::isnan(value)) continue;
            level.open[level.index(column, row)] = 1;
            value = 0;
            first = std::min(first, column);
            end = column + 1;
        }
    });
    return std::any_of(level.open_spans.begin(), level.open_spans.end(), [](auto span) { return span.second > 0; });
}

template <class Visit>
void for_children(const MembraneLevel& fine, int column, int row, Visit visit) {
    for (int y = 2 * row; y < std::min(2 * row + 2, fine.rows); ++y) {
        for (int x = 2 * column; x < std::min(2 * column + 2, fine.columns); ++x) visit(x, y);
    }
}

// Each cell is the mean of its known children, and NaN if it has none.
MembraneLevel halved(const MembraneLevel& fine) {
    MembraneLevel coarse{(fine.columns + 1) / 2, (fine.rows + 1) / 2};
    coarse.values.resize(coarse.index(0, coarse.rows));
    tbb::parallel_for(0, coarse.rows, [&](int row) {
        for (int column = 0; column < coarse.columns; ++column) {
            float sum = 0;
            float known = 0;
            for_children(fine, column, row, [&](int x, int y) {
                sum += fine.values[fine.index(x, y)];
                known += fine.open[fine.index(x, y)] ? 0 : 1;
            });
            coarse.values[coarse.index(column, row)] = known > 0 ? sum / known : NAN;
        }
    });
    return coarse;
}

void add_bilinearly(const MembraneLevel& coarse, MembraneLevel& fine) {
    fine.for_open_cells([&](int column, int row) {
        const int other_column = std::clamp(column / 2 + column % 2 * 2 - 1, 0, coarse.columns - 1);
        const int other_row = std::clamp(row / 2 + row % 2 * 2 - 1, 0, coarse.rows - 1);
        const auto along = [&](int y) {
            const float nearer = coarse.values[coarse.index(column / 2, y)];
            return nearer + 0.25F * (coarse.values[coarse.index(other_column, y)] - nearer);
        };
        const float nearer = along(row / 2);
        fine.values[fine.index(column, row)] += nearer + 0.25F * (along(other_row) - nearer);
    });
}

void relax_membrane(MembraneLevel& level) {
    for (int pass = 0; pass < 2 * sweeps_per_visit; ++pass) {
        level.for_open_cells(
            [&](int column, int row) {
                const int neighbours = (column > 0) + (column + 1 < level.columns) + (row > 0) + (row + 1 < level.rows);
                level.values[level.index(column, row)] += level.residual(column, row) / static_cast<float>(neighbours);
            },
            2, pass % 2);
    }
}

// One V-cycle. The last level has no open cell, and so no correction to give.
void improve_membrane(std::vector<MembraneLevel>& levels, std::size_t number) {
    MembraneLevel& fine = levels[number];
    relax_membrane(fine);
    if (number + 2 == levels.size()) return;
    MembraneLevel& coarse = levels[number + 1];
    if (coarse.loads.empty()) {
        coarse.loads.resize(coarse.values.size());
        std::fill(coarse.values.begin(), coarse.values.end(), 0);
    }
    // Twice the spacing is four times the mean load, and a line has only two children to a cell.
    const float weight = fine.columns == 1 || fine.rows == 1 ? 2 : 1;
    coarse.for_open_cells([&](int column, int row) {
        float load = 0;
        for_children(fine, column, row, [&](int x, int y) { load += fine.residual(x, y); });
        coarse.loads[coarse.index(column, row)] = weight * load;
        coarse.values[coarse.index(column, row)] = 0;
    });
    improve_membrane(levels, number + 1);
    add_bilinearly(coarse, fine);
    relax_membrane(fine);
}

}  // namespace

void fill_voids(Heightfield& field) {
    const HeightSummary known = summarise_heights(field);
    if (known.voids == 0) return;
    std::vector<MembraneLevel> levels;
    levels.push_back({field.columns, field.rows, std::move(field.heights)});
    while (open_voids(levels.back())) levels.push_back(halved(levels.back()));
    for (std::size_t number = levels.size() - 1; number-- > 0;) {
        add_bilinearly(levels[number + 1], levels[number]);
        for (int cycle = 0; cycle < cycles_per_level; ++cycle) improve_membrane(levels, number);
    }
    MembraneLevel& finest = levels.front();
    finest.for_open_cells([&](int column, int row) {
        float& height = finest.values[finest.index(column, row)];
        height = std::clamp(height, known.lowest, known.highest);
    });
    field.heights = std::move(finest.values);
}

void fill_from(Heightfield& field, const Heightfield& other) {
    std::ranges::transform(field.heights, other.heights, field.heights.begin(),
                           [](float own, float others) { return std::isnan(own) ? others : own; });
}

}  // namespace terrabake
