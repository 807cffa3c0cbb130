#include "vegetation/vegetation.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/maths.h"

namespace terrabake {
namespace {

// To save triangles, plants are chosen as for a coarser screen. It goes in steps, so that they do not change with
// every small turn of the head.
constexpr int detail_steps = 48;

float focal_pixels_at(const Sight& sight, int step) {
    return sight.focal_pixels * maths::exp2(-0.25F * static_cast<float>(step));
}

}  // namespace

Vegetation::Vegetation(const Terrain& terrain) : meadow_(terrain) {
    for (const Species& species : terrain.scatter) stands_.emplace_back(species);
}

VisiblePlants Vegetation::select(const Sight& sight, std::size_t budget) {
    for (vegetation::Stand& stand : stands_) stand.look(sight);
    const auto estimate = [&](int step) {
        double triangles = 0;
        for (const vegetation::Stand& stand : stands_) triangles += stand.estimate(sight, focal_pixels_at(sight, step));
        return triangles;
    };

    // Grass has two fifths, and whatever the other plants leave.
    VisiblePlants grass;
    if (sight.grass && meadow_.tuft_triangles() > 0) {
        const double share =
            std::max(0.4 * static_cast<double>(budget), static_cast<double>(budget) - 1.2 * estimate(0));
        const auto most = static_cast<std::size_t>(std::min(share, 1e9)) / meadow_.tuft_triangles();
        for (int step = 0; step < detail_steps; ++step) {
            auto tufts = meadow_.select(sight, focal_pixels_at(sight, step), most);
            if (!tufts) continue;
            grass.tufts = std::move(*tufts);
            break;
        }
        grass.triangles = grass.tufts.size() * meadow_.tuft_triangles();
    }

    int step = 0;
    for (int fits = estimate(0) <= static_cast<double>(budget - grass.triangles) ? 0 : detail_steps; step < fits;) {
        const int middle = (step + fits) / 2;
        if (estimate(middle) <= static_cast<double>(budget - grass.triangles)) {
            fits = middle;
        } else {
            step = middle + 1;
        }
    }
    for (; step < detail_steps; ++step) {
        VisiblePlants plants{.triangles = grass.triangles};
        for (std::size_t species = 0; species < stands_.size(); ++species) {
            auto levels = stands_[species].select(sight, focal_pixels_at(sight, step));
            for (std::size_t level = 0; level < levels.size(); ++level) {
                plants.triangles += levels[level].size() * stands_[species].triangles_of(level);
                if (!levels[level].empty()) plants.batches.push_back({species, level, std::move(levels[level])});
            }
        }
        if (plants.triangles > budget) continue;
        std::ranges::stable_sort(plants.batches, {}, &PlantBatch::level);
        plants.tufts = std::move(grass.tufts);
        return plants;
    }
    return grass;
}

}  // namespace terrabake
