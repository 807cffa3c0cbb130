#include "world/dress/site.h"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>
#include <vector>

#include "field/resample.h"
#include "tbk/picture/rim.h"

namespace terrabake {
namespace {

glm::ivec2 texels_over(const glm::ivec2& cells, int stride) {
    return (cells + 4 * stride - 1) / (4 * stride) * 4;
}

/// A sample, as twice one of the window's less another: the same one, or past the world's edge its mirror image.
struct Mirrored {
    int pivot;
    int image;
};

/// From `first` on, in a window of `count` samples from `start`, on a level whose samples end at `last`.
std::vector<Mirrored> mirrored_line(int first, int wanted, int last, int start, int count) {
    const auto in_window = [&](int sample) { return std::clamp(std::clamp(sample, 0, last) - start, 0, count - 1); };
    std::vector<Mirrored> line;
    for (int sample = first; sample < first + wanted; ++sample) {
        const int pivot = std::clamp(sample, 0, last);
        // No deeper than the window of the narrowest tile goes.
        const int beyond = std::clamp(sample - pivot, -TileSite::apron, TileSite::apron);
        line.push_back({in_window(pivot), in_window(pivot - beyond)});
    }
    return line;
}

}  // namespace

glm::dvec2 WorldGrid::texel_of(std::uint32_t level) const {
    if (level == 0) return size / glm::dvec2(texels_over(cells, stride_of(0)));
    return cell() * static_cast<double>(stride_of(level));
}

TileSite::TileSite(const WorldGrid& world, const TileKey& tile, const LevelWindow& samples)
    : grid(world),
      key(tile),
      margin(tile.level == 0 ? 0 : tbk::tile_margin),
      texel(world.texel_of(tile.level)),
      first(glm::ivec2(tile.column, tile.row) * world.tile_cells),
      window_(&samples) {
    const glm::ivec2 start = first * stride();
    const glm::ivec2 cells = glm::min(grid.cells - start, grid.tile_cells * stride());
    span = texels_over(cells, stride());
    low = glm::dvec2(start) * grid.cell() - grid.size / 2.0;
    high = glm::dvec2(start + cells) * grid.cell() - grid.size / 2.0;
    ground = ground_from(samples);
}

std::array<double, 4> TileSite::margins() const {
    if (margin == 0) return {};
    const glm::dvec2 before = static_cast<double>(margin) * texel;
    const glm::ivec2 overhang = glm::max((first + span) * stride() - grid.cells, 0);
    const glm::dvec2 after = before + glm::dvec2(overhang) * grid.cell();
    return {before.x, before.y, after.x, after.y};
}

SurfacePoint TileSite::surface_at_map_texel(int x, int y) const {
    const float* back = &ground.heights[ground.index(x + apron - margin, y + apron - margin)];
    const float* front = back + ground.columns;
    const glm::dvec2 place = place_of_map_texel(x, y);
    return {{place.x, (back[0] + back[1] + front[0] + front[1]) / 4, place.y},
            cell_upness(ground, x + apron - margin, y + apron - margin, texel)};
}

glm::ivec2 TileSite::last_sample() const {
    return key.level == 0 ? span : grid.cells / stride();
}

Heightfield TileSite::ground_from(const LevelWindow& window) const {
    const glm::ivec2 cells = span + 2 * apron;
    const glm::ivec2 last = last_sample();
    const std::vector<Mirrored> across =
        mirrored_line(first.x - apron, cells.x + 1, last.x, window.left, window.columns);
    const std::vector<Mirrored> down = mirrored_line(first.y - apron, cells.y + 1, last.y, window.top, window.rows);
    const auto in_row = [&](int row, const Mirrored& column) {
        const float* heights = &window.heights[static_cast<std::size_t>(row) * window.columns];
        return 2 * heights[column.pivot] - heights[column.image];
    };
    Heightfield field{cells.x + 1, cells.y + 1, cells.x * texel.x, cells.y * texel.y};
    field.heights.reserve(field.index(0, field.rows));
    for (const Mirrored& row : down) {
        for (const Mirrored& column : across)
            field.heights.push_back(2 * in_row(row.pivot, column) - in_row(row.image, column));
    }
    return field;
}

Heightfield TileSite::smoothed_ground(int reach, const std::function<Heightfield(const Heightfield&)>& smooth) const {
    const glm::ivec2 start(window_->left, window_->top);
    const glm::ivec2 end = glm::min(start + glm::ivec2(window_->columns, window_->rows) - 1, last_sample());
    const glm::ivec2 from = glm::max(first - apron - reach, start);
    const glm::ivec2 count = glm::min(first + span + apron + reach, end) - from + 1;
    if (std::min(count.x, count.y) < 2) return ground;
    Heightfield part{count.x, count.y};
    for (int row = from.y - start.y; row < from.y - start.y + count.y; ++row) {
        const float* heights = &window_->heights[static_cast<std::size_t>(row) * window_->columns + (from.x - start.x)];
        part.heights.insert(part.heights.end(), heights, heights + count.x);
    }
    return ground_from({stride(), from.x, from.y, count.x, count.y, smooth(part).heights});
}

LevelWindow root_window(const WorldGrid& grid, const Heightfield& overview) {
    const glm::ivec2 corners = texels_over(grid.cells, grid.stride_of(0)) + 1;
    return {grid.stride_of(0), 0, 0, corners.x, corners.y, resample_copy(overview, corners.x, corners.y).heights};
}

}  // namespace terrabake
