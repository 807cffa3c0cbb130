#include "vegetation/stand.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/grass_pose.h"
#include "core/random.h"

namespace terrabake::vegetation {
namespace {

constexpr double plants_in_cell = 128;
constexpr double most_cells_a_side = 256;

// A plant's size on the screen where thinning starts, and where it has taken them all.
constexpr float thinning_pixels = 4;
constexpr float vanishing_pixels = 0.6F;

// Thinning makes a plant no larger than this.
constexpr float most_growth = 1.4F;

}  // namespace

Stand::Stand(const Species& species) : species_(&species) {
    for (const std::vector<SpeciesPart>& level : species.levels) {
        std::size_t& triangles = triangles_.emplace_back();
        for (const SpeciesPart& part : level) {
            triangles += part.indices.size() / 3;
            for (const SpeciesVertex& vertex : part.vertices) {
                reach_ = std::max(reach_, glm::length(glm::make_vec3(vertex.position.data())));
            }
        }
        // Slower than the area would have it, since the outline of a mesh of few triangles shows even when small.
        const float root = std::sqrt(static_cast<float>(triangles));
        least_pixels_.push_back(root * std::sqrt(root));
    }
    const std::vector<GrassInstance>& instances = species.instances;
    if (!(reach_ > 0)) return;

    const auto side = static_cast<std::uint32_t>(
        std::clamp(std::sqrt(static_cast<double>(instances.size()) / plants_in_cell), 1.0, most_cells_a_side));
    const auto cell_of = [&](const GrassInstance& plant) {
        return (plant.position[2] * side >> 16U) * side + (plant.position[0] * side >> 16U);
    };
    std::vector<std::uint32_t> starts(side * side + 1);
    for (const GrassInstance& plant : instances) ++starts[cell_of(plant)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    order_.resize(instances.size());
    for (std::uint32_t i = 0; i < instances.size(); ++i) order_[--starts[cell_of(instances[i])]] = i;

    for (std::size_t cell = 0; cell + 1 < starts.size(); ++cell) {
        const std::uint32_t first = starts[cell];
        const std::uint32_t count = starts[cell + 1] - first;
        if (count == 0) continue;
        glm::vec3 low(HUGE_VALF);
        glm::vec3 high(-HUGE_VALF);
        // Shuffled, so that thinning is even whatever the order of the table.
        for (std::uint32_t i = 0; i < count; ++i) {
            const glm::vec3 root = root_of(species.roots, instances[order_[first + i]]);
            low = glm::min(low, root);
            high = glm::max(high, root);
            std::swap(order_[first + i], order_[first + hash_of(cell, i) % (i + 1)]);
        }
        cells_.push_back({(low + high) / 2.0F, glm::distance(low, high) / 2, first, count});
    }
}

void Stand::look(const Sight& sight) {
    const float margin = most_growth * reach_ * std::max(species_->scale_range[0], species_->scale_range[1]);
    seen_.clear();
    std::ranges::copy_if(cells_, std::back_inserter(seen_),
                         [&](const Cell& cell) { return sight.may_see(cell.centre, cell.radius + margin); });
    // Near plants are drawn first, to hide the rest.
    std::ranges::stable_sort(seen_, {}, [&](const Cell& cell) { return glm::distance(cell.centre, sight.eye); });
}

Thinning Stand::thinning(float focal_pixels) const {
    const float span = reach_ * std::midpoint(species_->scale_range[0], species_->scale_range[1]) * focal_pixels;
    return {span / thinning_pixels, span / vanishing_pixels};
}

std::size_t Stand::level_for(float pixels) const {
    std::size_t level = 0;
    while (level + 1 < least_pixels_.size() && pixels < least_pixels_[level]) ++level;
    return level;
}

template <class Visit>
void Stand::visit_plants(const Cell& cell, const Sight& sight, float focal_pixels, Visit visit) const {
    const Thinning thin = thinning(focal_pixels);
    const float last_rank = thin.last_rank(glm::distance(cell.centre, sight.eye) - cell.radius);
    const float offset = random_unit(cell.first);
    for (std::uint32_t i = 0; i < cell.count; ++i) {
        const float rank = (static_cast<float>(i) + offset) / static_cast<float>(cell.count);
        if (rank >= last_rank) break;
        const GrassInstance& plant = species_->instances[order_[cell.first + i]];
        const glm::vec3 root = root_of(species_->roots, plant);
        const float distance = std::max(glm::distance(root, sight.eye), 1e-6F);
        const float scale =
            std::lerp(species_->scale_range[0], species_->scale_range[1], static_cast<float>(plant.scale) / 255);
        const float growth = thin.growth(distance, rank);
        if (!(growth > 0) || !sight.may_see(root, reach_ * scale * growth)) continue;
        visit(plant, level_for(reach_ * scale * focal_pixels / distance), growth);
    }
}

double Stand::estimate(const Sight& sight, float focal_pixels) const {
    const Thinning thin = thinning(focal_pixels);
    double triangles = 0;
    for (const Cell& cell : seen_) {
        const float distance = glm::distance(cell.centre, sight.eye);
        if (distance <= 3 * cell.radius) {
            visit_plants(cell, sight, focal_pixels, [&](const GrassInstance&, std::size_t level, float) {
                triangles += static_cast<double>(triangles_[level]);
            });
        } else {
            triangles +=
                static_cast<double>(triangles_[level_for(thinning_pixels * thin.start / distance)] * cell.count) *
                std::min(thin.last_rank(distance), 1.0F);
        }
    }
    return triangles;
}

std::vector<std::vector<PlantPose>> Stand::select(const Sight& sight, float focal_pixels) const {
    std::vector<std::vector<PlantPose>> levels(triangles_.size());
    const Grass table{.roots = species_->roots, .scale_range = species_->scale_range};
    for (const Cell& cell : seen_) {
        visit_plants(cell, sight, focal_pixels, [&](const GrassInstance& plant, std::size_t level, float growth) {
            levels[level].push_back({pose_of(table, plant), plant.colour});
            levels[level].back().pose.scale *= growth;
        });
    }
    return levels;
}

}  // namespace terrabake::vegetation
