#include "vegetation/vegetation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/maths.h"

namespace terrabake {
namespace {

// To save triangles, plants are chosen as for a coarser screen. It goes in steps, so that they do not change with
// every small turn of the head, and the steps are finer than a fade between levels of detail.
constexpr int steps_an_octave = 16;
constexpr int detail_steps = 12 * steps_an_octave;

float detail_at(int step) {
    return maths::exp2(-static_cast<float>(step) / steps_an_octave);
}

/// Calls `choose(detail)`, which returns its triangles, last with about the most detail that keeps the budget, or with
/// none. Returns those triangles.
template <class Estimate, class Choose>
std::size_t choose_within(std::size_t budget, Estimate estimate, Choose choose) {
    const auto is_over = [&](int step) { return estimate(detail_at(step)) > static_cast<double>(budget); };
    int step = 0;
    for (int fits = is_over(0) ? detail_steps : 0; step < fits;) {
        const int middle = (step + fits) / 2;
        if (is_over(middle)) {
            step = middle + 1;
        } else {
            fits = middle;
        }
    }
    while (step < detail_steps && budget > 0) {
        const std::size_t triangles = choose(detail_at(step));
        if (triangles <= budget) return triangles;
        // They go with about the square of the detail.
        step += 1 + static_cast<int>(steps_an_octave / 2.0 *
                                     maths::log2(static_cast<double>(triangles) / static_cast<double>(budget)));
    }
    return choose(0.0F);
}

}  // namespace

Vegetation::Vegetation(const Terrain& root, const Terrain& tile) : meadow_(root, tile) {
    for (std::size_t i = 0; i < std::min(root.scatter.size(), tile.scatter.size()); ++i) {
        stands_.emplace_back(root.scatter[i], tile.scatter[i], tile);
    }
}

VisiblePlants Vegetation::select(const Sight& sight, std::size_t budget) {
    const VegetationInSight alone{this, sight};
    return std::move(select_plants({&alone, 1}, budget).front());
}

std::vector<VisiblePlants> select_plants(std::span<const VegetationInSight> tiles, std::size_t budget) {
    for (const auto& [own, sight] : tiles) {
        own->meadow_.look(sight);
        for (vegetation::Stand& stand : own->stands_) stand.look(sight);
    }
    const auto estimate_grass = [&](float detail) {
        double triangles = 0;
        for (const auto& [own, sight] : tiles) triangles += own->meadow_.estimate(sight, detail * sight.focal_pixels);
        return triangles;
    };
    const auto estimate_species = [&](float detail) {
        double triangles = 0;
        for (const auto& [own, sight] : tiles) {
            for (const vegetation::Stand& stand : own->stands_)
                triangles += stand.estimate(sight, detail * sight.focal_pixels);
        }
        return triangles;
    };

    std::vector<VisiblePlants> visible(tiles.size());
    const auto grass_triangles = [&](std::size_t i) {
        return visible[i].tufts.size() * tiles[i].vegetation->meadow_.tuft_triangles();
    };
    const auto choose_grass = [&](float detail) {
        std::size_t triangles = 0;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            const auto& [own, sight] = tiles[i];
            visible[i].tufts = own->meadow_.select(sight, detail * sight.focal_pixels);
            triangles += grass_triangles(i);
        }
        return triangles;
    };
    const auto choose_species = [&](float detail) {
        std::size_t triangles = 0;
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            const auto& [own, sight] = tiles[i];
            std::size_t here = 0;
            visible[i].batches.clear();
            for (std::size_t species = 0; species < own->stands_.size(); ++species) {
                auto levels = own->stands_[species].select(sight, detail * sight.focal_pixels);
                for (std::size_t level = 0; level < levels.size(); ++level) {
                    here += levels[level].size() * own->stands_[species].triangles_of(level);
                    if (!levels[level].empty())
                        visible[i].batches.push_back({species, level, std::move(levels[level])});
                }
            }
            std::ranges::stable_sort(visible[i].batches, {}, &PlantBatch::level);
            visible[i].triangles = grass_triangles(i) + here;
            triangles += here;
        }
        return triangles;
    };

    // Grass has two fifths, and whatever the other plants leave.
    const auto whole = static_cast<double>(budget);
    const double share = std::min(std::max(0.4 * whole, whole - 1.2 * estimate_species(1)), 1e9);
    const std::size_t grass = choose_within(static_cast<std::size_t>(share), estimate_grass, choose_grass);
    choose_within(budget - grass, estimate_species, choose_species);
    return visible;
}

}  // namespace terrabake
