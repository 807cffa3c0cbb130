#include "vegetation/stand.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <iterator>
#include <numeric>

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

// The ground that each plant has in a closed wood, as a share of the square of its reach.
constexpr float closed_area = 0.2F;

// A level of detail fades in while the plant grows by this much on the screen.
constexpr float fade_growth = 0.2F;

// What has leaves is made this much slimmer or stouter, so that no two have quite one shape.
constexpr float girth_range = 0.17F;

// Grown plants that are smaller than this in metres are mostly hidden in the grass, and thin out so much sooner.
constexpr float undergrowth_reach = 1.5F;
constexpr float undergrowth_haste = 4;

constexpr double grown_jitter = 0.018;

}  // namespace

Stand::Stand(const Species& kind, const Species& species, const Terrain& tile) : species_(&species) {
    for (const std::vector<SpeciesPart>& level : kind.levels) {
        std::size_t& triangles = triangles_.emplace_back();
        for (const SpeciesPart& part : level) {
            has_foliage_ |= part.is_foliage;
            triangles += part.indices.size() / 3;
            for (const SpeciesVertex& vertex : part.vertices) {
                reach_ = std::max(reach_, glm::length(glm::make_vec3(vertex.position.data())));
            }
        }
        // Slower than the area would have it, since the outline of a mesh of few triangles shows even when small.
        const float root = std::sqrt(static_cast<float>(triangles));
        least_pixels_.push_back(0.75F * root * std::sqrt(root));
    }
    if (!(reach_ > 0)) return;
    const SpeciesCover& cover = kind.cover;
    const bool is_grown = !species.cover.growth.density.levels.empty();
    const std::array<float, 2>& scales = is_grown ? kind.scale_range : species.scale_range;
    usual_reach_ = reach_ * std::midpoint(scales[0], scales[1]);
    if (is_grown) {
        const float reach = most_growth * (1 + girth_range) * reach_ * std::ranges::max(scales);
        plots_ = std::make_unique<Plots>(Sowing{&cover.growth, &species.cover.growth.density, scales, reach, cover.lean,
                                                cover.clumping, grown_jitter},
                                         tile);
    } else if (!species.instances.empty()) {
        sort_into_cells();
    }
}

void Stand::sort_into_cells() {
    const std::vector<GrassInstance>& instances = species_->instances;
    const auto side = static_cast<std::uint32_t>(
        std::clamp(std::sqrt(static_cast<double>(instances.size()) / plants_in_cell), 1.0, most_cells_a_side));
    const auto cell_of = [&](const GrassInstance& plant) {
        return (plant.position[2] * side >> 16U) * side + (plant.position[0] * side >> 16U);
    };
    std::vector<std::uint32_t> starts(side * side + 1);
    for (const GrassInstance& plant : instances) ++starts[cell_of(plant)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    order_.resize(instances.size());
    for (auto i = static_cast<std::uint32_t>(instances.size()); i-- > 0;) order_[--starts[cell_of(instances[i])]] = i;

    // Ranks follow the density, so lone plants are thinned late, and a coarse tile's few are not thinned twice.
    const Bounds& roots = species_->roots;
    const float cell_area =
        (roots.high[0] - roots.low[0]) * (roots.high[2] - roots.low[2]) / static_cast<float>(side * side);
    const float closed_count = cell_area / (closed_area * usual_reach_ * usual_reach_);

    for (std::size_t cell = 0; cell + 1 < starts.size(); ++cell) {
        const std::uint32_t first = starts[cell];
        const std::uint32_t count = starts[cell + 1] - first;
        if (count == 0) continue;
        glm::vec3 low(HUGE_VALF);
        glm::vec3 high(-HUGE_VALF);
        for (std::uint32_t i = 0; i < count; ++i) {
            const glm::vec3 root = root_of(species_->roots, instances[order_[first + i]]);
            low = glm::min(low, root);
            high = glm::max(high, root);
        }
        cells_.push_back({(low + high) / 2.0F, glm::distance(low, high) / 2, first, count,
                          1 / std::max(static_cast<float>(count), closed_count)});
    }
}

void Stand::look(const Sight& sight) {
    if (plots_) plots_->look(sight, thinning(sight.focal_pixels).end);
    const float margin =
        most_growth * (1 + girth_range) * reach_ * std::max(species_->scale_range[0], species_->scale_range[1]);
    seen_.clear();
    std::ranges::copy_if(cells_, std::back_inserter(seen_),
                         [&](const Cell& cell) { return sight.may_see(cell.centre, cell.radius + margin); });
    // Near plants are drawn first, to hide the rest.
    std::ranges::stable_sort(seen_, {}, [&](const Cell& cell) { return glm::distance(cell.centre, sight.eye); });
}

Thinning Stand::thinning(float focal_pixels) const {
    const float span = usual_reach_ * focal_pixels;
    if (!plots_) return {span / thinning_pixels, span / vanishing_pixels};
    const float haste = usual_reach_ < undergrowth_reach ? undergrowth_haste : 1;
    const float end = std::min(span / (haste * vanishing_pixels), plots_->range());
    return {std::min(span / (haste * thinning_pixels), end / 3), end};
}

Stand::Detail Stand::detail_for(float pixels) const {
    for (std::size_t level = 0; level + 1 < least_pixels_.size(); ++level) {
        const float share = (pixels / least_pixels_[level] - 1) / fade_growth + 1;
        if (share > 0) return {level, std::min(share, 1.0F)};
    }
    return {least_pixels_.size() - 1, 1};
}

double Stand::triangles_of(const Detail& detail) const {
    return static_cast<double>(triangles_[detail.level] + (detail.share < 1 ? triangles_[detail.level + 1] : 0));
}

template <class Visit>
void Stand::visit_plants(const Cell& cell, const Sight& sight, float focal_pixels, Visit visit) const {
    const Thinning thin = thinning(focal_pixels);
    const float last_rank = thin.last_rank(glm::distance(cell.centre, sight.eye) - cell.radius);
    const float offset = random_unit(cell.first);
    for (std::uint32_t i = 0; i < cell.count; ++i) {
        const float rank = (static_cast<float>(i) + offset) * cell.rank_step;
        if (rank >= last_rank) break;
        const GrassInstance& plant = species_->instances[order_[cell.first + i]];
        const glm::vec3 root = root_of(species_->roots, plant);
        const float distance = std::max(glm::distance(root, sight.eye), 1e-6F);
        const float scale =
            std::lerp(species_->scale_range[0], species_->scale_range[1], static_cast<float>(plant.scale) / 255);
        const float growth = thin.growth(distance, rank);
        if (!(growth > 0) || !sight.may_see(root, reach_ * scale * growth * (1 + girth_range))) continue;
        visit(plant, detail_for(reach_ * scale * focal_pixels / distance), growth);
    }
}

double Stand::estimate(const Sight& sight, float focal_pixels) const {
    const Thinning thin = thinning(focal_pixels);
    const auto cost = [&](float distance) { return triangles_of(detail_for(usual_reach_ * focal_pixels / distance)); };
    double triangles = plots_ ? plots_->estimate(sight, thin, cost) : 0;
    for (const Cell& cell : seen_) {
        const float distance = glm::distance(cell.centre, sight.eye);
        if (distance <= 3 * cell.radius) {
            visit_plants(cell, sight, focal_pixels,
                         [&](const GrassInstance&, const Detail& detail, float) { triangles += triangles_of(detail); });
        } else {
            triangles +=
                cost(distance) * std::min(thin.last_rank(distance) / cell.rank_step, static_cast<float>(cell.count));
        }
    }
    return triangles;
}

std::vector<std::vector<PlantPose>> Stand::select(const Sight& sight, float focal_pixels) {
    std::vector<std::vector<PlantPose>> levels(triangles_.size());
    const auto add = [&](PlantPose plant, const Detail& detail) {
        // The rotation is the one random thing that every plant has, and that no view changes.
        const auto lot = static_cast<std::int32_t>(4096 * plant.pose.rotation.w);
        if (has_foliage_) plant.girth += girth_range * (2 * random_unit(lot) - 1);
        plant.fade = detail.share;
        levels[detail.level].push_back(plant);
        if (detail.share == 1) return;
        plant.fade -= 1;
        levels[detail.level + 1].push_back(plant);
    };
    if (plots_) {
        for (const PlantPose& plant : plots_->select(sight, thinning(focal_pixels))) {
            const float distance = std::max(glm::distance(plant.pose.position, sight.eye), 1e-6F);
            add(plant, detail_for(reach_ * plant.pose.scale * focal_pixels / distance));
        }
    }
    const Grass table{.roots = species_->roots, .scale_range = species_->scale_range};
    for (const Cell& cell : seen_) {
        visit_plants(cell, sight, focal_pixels, [&](const GrassInstance& instance, const Detail& detail, float growth) {
            PlantPose plant{pose_of(table, instance), instance.colour};
            plant.pose.scale *= growth;
            add(plant, detail);
        });
    }
    return levels;
}

}  // namespace terrabake::vegetation
