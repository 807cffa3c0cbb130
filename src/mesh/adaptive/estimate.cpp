// The field is cut into tiles, which are ranked by roughness. Every eighth is refined by itself.
#include "mesh/adaptive/estimate.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "mesh/adaptive/improve.h"
#include "mesh/adaptive/refine.h"
#include "mesh/adaptive/schedule.h"
#include "mesh/adaptive/squares.h"

namespace terrabake::adaptive {
namespace {

constexpr double tiles_in_field = 256;
constexpr std::size_t tiles_per_pick = 8;
constexpr int smallest_tile = 24;
constexpr double fewest_triangles_per_tile = 150;

int tile_side(const Samples& samples) {
    return static_cast<int>(std::sqrt(samples.last_x() / tiles_in_field * samples.last_z()));
}

// The mean curvature over about the width of a triangle, to which the count is roughly proportional.
double roughness_of(const Samples& samples, int left, int top, int side) {
    const int gap = std::max(side / 24, 1);
    double sum = 0;
    for (int z = top + gap; z + gap <= top + side; z += gap) {
        for (int x = left + gap; x + gap <= left + side; x += gap) {
            const float twice = 2 * samples.at(x, z);
            sum += std::abs(samples.at(x - gap, z) + samples.at(x + gap, z) - twice) +
                   std::abs(samples.at(x, z - gap) + samples.at(x, z + gap) - twice);
        }
    }
    return sum;
}

}  // namespace

bool CountEstimator::suits(const Input& input, double triangles) {
    const int side = tile_side(input.samples);
    return side >= smallest_tile && 4 * side <= std::min(input.samples.last_x(), input.samples.last_z()) &&
           triangles >= tiles_in_field * fewest_triangles_per_tile;
}

CountEstimator::CountEstimator(const Input& input) {
    const Samples& samples = input.samples;
    const int side = tile_side(samples);
    const int columns = samples.last_x() / side;
    const int rows = samples.last_z() / side;
    const auto corner_of = [&](int tile) {
        return std::pair(tile % columns * (samples.last_x() - side) / (columns - 1),
                         tile / columns * (samples.last_z() - side) / (rows - 1));
    };
    std::vector<std::pair<double, int>> ranked(static_cast<std::size_t>(columns) * rows);
    run_in_parallel(ranked.size(), [&](std::size_t tile) {
        const auto [left, top] = corner_of(static_cast<int>(tile));
        ranked[tile] = {roughness_of(samples, left, top, side), static_cast<int>(tile)};
    });
    std::ranges::sort(ranked);
    for (std::size_t rank = tiles_per_pick / 2; rank < ranked.size(); rank += tiles_per_pick) {
        const auto [left, top] = corner_of(ranked[rank].second);
        Heightfield& tile = tiles_.emplace_back(
            Heightfield{side + 1, side + 1, side * input.field.cell_width(), side * input.field.cell_depth()});
        for (int z = top; z <= top + side; ++z) {
            tile.heights.insert(tile.heights.end(), samples.address(left, z), samples.address(left + side + 1, z));
        }
        inputs_.emplace_back(tile, HeightLattice(input.field, input.height, 0).height());
    }
    scale_ =
        static_cast<double>(samples.last_x()) / side * samples.last_z() / side / static_cast<double>(tiles_.size());
}

CountEstimator::Counts CountEstimator::triangles_at(double bound, double most) const {
    const auto most_in_a_tile = static_cast<std::int64_t>(most / scale_ / 4);
    // A tile's sides take vertices that the whole does without.
    const auto count_of = [&](const Draft& draft) {
        const auto count = static_cast<double>(draft.triangles);
        return scale_ * (count - std::sqrt(count));
    };
    std::vector<Counts> counts(inputs_.size());
    run_in_parallel(counts.size(), [&](std::size_t i) {
        const Tolerance tolerance(inputs_[i], bound);
        Draft draft = refine(tolerance, {.most_triangles = most_in_a_tile});
        counts[i].refined = count_of(draft);
        collapse_edges(draft, tolerance, first_collapse);
        counts[i].collapsed = count_of(draft);
    });
    Counts sum;
    for (const Counts& tile : counts) sum = {sum.refined + tile.refined, sum.collapsed + tile.collapsed};
    return sum;
}

}  // namespace terrabake::adaptive
