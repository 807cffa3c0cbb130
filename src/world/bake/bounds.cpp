#include "world/bake/bounds.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

#include "world/bake/jobs.h"

namespace terrabake::world {
namespace {

/// Two dozen such tiles fit a headset's budget.
constexpr double coarse_tile_triangles = 4000;
constexpr double fewest_tile_triangles = 32;

}  // namespace

double unseen_error(double cell_size, double height, double source_step) {
    // A cell is the least that the source can show, and a finer bound than its step would draw its terraces.
    return std::max(std::min(cell_size / 3, height / 500), std::min(0.75 * source_step, height / 250));
}

Forecast::Forecast(const Quadtree& tree, const Footprint& footprint, const Heightfield& overview, FieldOf field_of,
                   double height, Effort effort)
    : tree_(tree),
      footprint_(footprint),
      overview_(overview),
      field_of_(std::move(field_of)),
      height_(height),
      effort_(effort) {}

double Forecast::roughness_of(const TileKey& key) const {
    const glm::ivec2 last(overview_.columns - 1, overview_.rows - 1);
    const glm::dvec2 scale = glm::dvec2(last) / glm::dvec2(tree_.cells());
    const SampleBox box = tree_.box_of(key);
    const glm::ivec2 first = glm::dvec2(box.first) * scale;
    const glm::ivec2 end = glm::dvec2(box.last) * scale;
    constexpr int most_across = 32;
    const int step = std::max(static_cast<int>(tree_.tile_side(key.level) * scale.x) / most_across, 1);
    double sum = 0;
    for (int z = first.y; z < end.y; z += step) {
        for (int x = first.x; x < end.x; x += step) {
            const float around = (overview_.at(std::max(x - 1, 0), z) + overview_.at(x + 1, z)) +
                                 (overview_.at(x, std::max(z - 1, 0)) + overview_.at(x, z + 1));
            sum += std::abs(around - 4 * overview_.at(x, z));
        }
    }
    return sum;
}

std::vector<Heightfield> Forecast::probes(std::uint32_t level) const {
    const std::vector<TileKey> keys = footprint_.tiles_within({}, level);
    std::vector<std::pair<double, std::size_t>> ranked;
    double total = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) total += ranked.emplace_back(roughness_of(keys[i]), i).first;
    std::ranges::sort(ranked);

    // Each stands for an equal share of the roughness, so that seas and plains do not count.
    const std::size_t wanted = std::clamp<std::size_t>(keys.size() / 6, 1, 4);
    std::vector<TileKey> chosen;
    double passed = 0;
    for (const auto& [roughness, i] : ranked) {
        passed += roughness;
        const double share = (static_cast<double>(chosen.size()) + 0.5) / static_cast<double>(wanted);
        if (chosen.size() < wanted && passed >= total * share) chosen.push_back(keys[i]);
    }
    std::vector<Heightfield> fields;
    for (const TileKey& key : chosen) fields.push_back(field_of_(key));
    return fields;
}

double Forecast::triangles_a_cell(const std::vector<Heightfield>& probes, double bound) const {
    const MeshOptions options{.max_error = bound, .shared_rim = true, .effort = Effort::fast};
    std::vector<double> counts(probes.size());
    run_jobs(probes.size(), [&](std::size_t i) {
        counts[i] = static_cast<double>(mesh_adaptive(probes[i], height_, options).mesh.triangles.size());
    });
    double cells = 0;
    for (const Heightfield& probe : probes) cells += (probe.columns - 1) * (probe.rows - 1);
    const double left_by_collapsing = effort_ == Effort::fast ? 1 : 0.45;
    return left_by_collapsing * std::accumulate(counts.begin(), counts.end(), 0.0) / cells;
}

std::vector<double> Forecast::bounds(double finest_bound, double finest_density) const {
    const auto cells_on = [&](std::uint32_t level) {
        const glm::dvec2 cells = divided_up(tree_.cells(), tree_.stride(level));
        return cells.x * cells.y;
    };
    const double tile_cells = 1.0 * tree_.tile_cells() * tree_.tile_cells();
    const double finest_triangles = finest_density * cells_on(tree_.finest());
    std::vector<double> bounds(tree_.finest() + 1, finest_bound);
    double stepping_down = finest_density;
    for (std::uint32_t level = tree_.finest(); level-- > 0;) {
        // No denser than the finest level, so that together they add a third to it, unless a level costs next to
        // nothing. Above a very dense one they thin out by steps.
        const double cells_a_tile = std::min(tile_cells, cells_on(level));
        const double next_to_nothing =
            std::max(finest_triangles / 100, std::min(finest_triangles / 16, coarse_tile_triangles));
        const double affordable = std::max(0.9 * finest_density, next_to_nothing / cells_on(level));
        stepping_down /= 4;
        const double target = std::max(stepping_down, std::clamp(affordable, fewest_tile_triangles / cells_a_tile,
                                                                 coarse_tile_triangles / cells_a_tile));
        const std::vector<Heightfield> fields = probes(level);
        const double least = 1.25 * bounds[level + 1];
        double bound = 2 * bounds[level + 1];
        for (int trial = 0; trial < 6; ++trial) {
            const double excess = triangles_a_cell(fields, bound) / target;
            if (excess <= 1.1 && (excess >= 0.8 || bound == least)) break;
            bound = std::max(least, bound * std::sqrt(excess * std::sqrt(excess)));
        }
        bounds[level] = bound;
    }
    return bounds;
}

}  // namespace terrabake::world
