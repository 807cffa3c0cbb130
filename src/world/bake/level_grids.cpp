#include "world/bake/level_grids.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

namespace terrabake::world {
namespace {

LevelWindow blank_window(int stride, const SampleBox& box) {
    return {stride, box.first.x, box.first.y, box.samples().x, box.samples().y};
}

/// At the world's edge it leaves the sample as it is, since a filter with one side would shift a slope.
struct Taps {
    Taps(int coarse, int last_fine) {
        middle = std::min(2 * coarse, last_fine);
        const int reach = middle > 0 && middle < last_fine ? 1 : 0;
        before = middle - reach;
        after = middle + reach;
    }

    int before;
    int middle;
    int after;
};

// Level ground stays level to the last bit, which is how water is told.
float tent(float before, float middle, float after) {
    return ((before + after) + 2 * middle) * 0.25F;
}

LevelWindow halved(const LevelWindow& fine, const glm::ivec2& world_cells, const SampleBox& wanted) {
    const glm::ivec2 last_fine = divided_up(world_cells, fine.stride);
    LevelWindow coarse = blank_window(2 * fine.stride, wanted);
    coarse.heights.resize(static_cast<std::size_t>(coarse.columns) * coarse.rows);
    float* out = coarse.heights.data();
    std::vector<float> line(fine.columns);
    const auto row_at = [&](int row) { return &fine.heights[static_cast<std::size_t>(row - fine.top) * fine.columns]; };
    for (int row = wanted.first.y; row <= wanted.last.y; ++row) {
        const Taps rows(row, last_fine.y);
        const float* before = row_at(rows.before);
        const float* middle = row_at(rows.middle);
        const float* after = row_at(rows.after);
        for (std::size_t i = 0; i < line.size(); ++i) line[i] = tent(before[i], middle[i], after[i]);
        for (int column = wanted.first.x; column <= wanted.last.x; ++column) {
            const Taps taps(column, last_fine.x);
            *out++ = tent(line[taps.before - fine.left], line[taps.middle - fine.left], line[taps.after - fine.left]);
        }
    }
    return coarse;
}

/// A place between the samples of one axis.
struct Stop {
    explicit Stop(double place)
        : before(static_cast<int>(place)), share(static_cast<float>(place - before)), after(before + (share > 0)) {}

    int before;
    float share;
    int after;
};

/// Bilinear, and exact at a sample.
std::vector<float> heights_at(const std::vector<float>& heights, int columns, const std::vector<Stop>& along_x,
                              const std::vector<Stop>& along_z) {
    const auto between = [](float a, float b, float share) { return a + (b - a) * share; };
    std::vector<float> result;
    result.reserve(along_x.size() * along_z.size());
    for (const Stop& z : along_z) {
        const float* back = &heights[static_cast<std::size_t>(z.before) * columns];
        const float* front = &heights[static_cast<std::size_t>(z.after) * columns];
        for (const Stop& x : along_x) {
            result.push_back(between(between(back[x.before], back[x.after], x.share),
                                     between(front[x.before], front[x.after], x.share), z.share));
        }
    }
    return result;
}

}  // namespace

Pyramid::Pyramid(const ReadSamples& read, const glm::ivec2& world_cells, const SampleBox& box, int coarsest_stride,
                 int (*apron)(int stride)) {
    std::vector<SampleBox> boxes;  // The coarsest first.
    for (int stride = coarsest_stride; stride >= 1; stride /= 2) {
        SampleBox wanted{box.first / stride - apron(stride), divided_up(box.last, stride) + apron(stride)};
        if (!boxes.empty()) {
            wanted = {glm::min(wanted.first, 2 * boxes.back().first - 1),
                      glm::max(wanted.last, 2 * boxes.back().last + 1)};
        }
        boxes.push_back({glm::max(wanted.first, 0), glm::min(wanted.last, divided_up(world_cells, stride))});
    }
    windows_.push_back(blank_window(1, boxes.back()));
    windows_.back().heights = read(boxes.back());
    for (auto coarser = boxes.rbegin() + 1; coarser != boxes.rend(); ++coarser) {
        windows_.push_back(halved(windows_.back(), world_cells, *coarser));
    }
}

Pyramid::Pyramid(const Heightfield& overview, int overview_stride, const glm::ivec2& world_cells, int finest_stride) {
    const auto whole = [&](int stride) { return SampleBox{{}, divided_up(world_cells, stride)}; };
    const auto stops = [&](int cells, int overview_samples) {
        std::vector<Stop> result;
        for (int place = 0; place < cells + overview_stride; place += overview_stride) {
            result.emplace_back(1.0 * std::min(place, cells) * (overview_samples - 1) / cells);
        }
        return result;
    };
    LevelWindow window = blank_window(overview_stride, whole(overview_stride));
    window.heights = heights_at(overview.heights, overview.columns, stops(world_cells.x, overview.columns),
                                stops(world_cells.y, overview.rows));
    while (window.stride <= std::max(world_cells.x, world_cells.y)) {
        LevelWindow coarser = halved(window, world_cells, whole(2 * window.stride));
        if (window.stride >= finest_stride) windows_.push_back(std::move(window));
        window = std::move(coarser);
    }
}

const LevelWindow& Pyramid::at(int stride) const {
    return windows_.at(std::countr_zero(static_cast<unsigned>(stride / windows_.front().stride)));
}

Heightfield tile_field(const Quadtree& tree, const TileKey& key, const LevelWindow& window,
                       const glm::dvec2& cell_size) {
    const SampleBox box = tree.box_of(key);
    const glm::ivec2 cells = tree.cells_of(key);
    const auto stops = [&](int axis, int window_first) {
        std::vector<Stop> result;
        for (int i = 0; i <= cells[axis]; ++i) {
            // Apart from the whole number, so that its rounding does not depend on the window.
            Stop& stop = result.emplace_back(1.0 * i * box.cells()[axis] / (cells[axis] * window.stride));
            stop.before += box.first[axis] / window.stride - window_first;
            stop.after += box.first[axis] / window.stride - window_first;
        }
        return result;
    };
    return {cells.x + 1, cells.y + 1, box.cells().x * cell_size.x, box.cells().y * cell_size.y,
            heights_at(window.heights, window.columns, stops(0, window.left), stops(1, window.top))};
}

}  // namespace terrabake::world
