#include "material/rules.h"

#include <algorithm>
#include <utility>

namespace terrabake {

LayerRules::LayerRules(const MaterialSet& set, Landform landform) : landform_(std::move(landform)) {
    for (int layer = 0; layer < static_cast<int>(set.layers.size()); ++layer) {
        for (const Rule& rule : set.layers[layer].rules) {
            const float sharpness = 1 / std::max(rule.softness, 1e-5F);
            FittedRule fitted{&rule, layer, rule.noise * sharpness, -rule.gullies * sharpness};
            for (const Bound& bound : rule.bounds) {
                std::vector<float> levels(bound.levels.size());
                std::ranges::transform(bound.levels, levels.begin(),
                                       [&](const Level& level) { return landform_.resolve(bound.measure, level); });
                std::ranges::sort(levels);
                fitted.ramps.push_back({bound.measure, levels[levels.size() / 2],
                                        (bound.above ? sharpness : -sharpness) / landform_.spread(bound.measure)});
            }
            rules_.push_back(std::move(fitted));
        }
    }
}

bool LayerRules::has_mask(int layer) const {
    return std::ranges::any_of(rules_,
                               [&](const FittedRule& fitted) { return fitted.layer == layer && fitted.rule->mask; });
}

Sites::Column LayerRules::cover_of(const FittedRule& fitted, std::span<const SurfacePoint> points,
                                   const Sites& sites) const {
    Sites::Column cover;
    Sites::Column middle;
    for (std::size_t i = 0; i < points.size(); ++i) {
        cover[i] = fitted.rule->strength;
        middle[i] = 0.5F + fitted.per_noise * sites.noise[fitted.layer][i] +
                    fitted.per_curvature * sites.of(Measure::curvature)[i];
    }
    for (const Ramp& ramp : fitted.ramps) {
        Sites::Column along;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const float unclamped = middle[i] + (sites.of(ramp.measure)[i] - ramp.level) * ramp.per_unit;
            along[i] = std::min(1.0F, std::max(0.0F, unclamped));
        }
        for (std::size_t i = 0; i < points.size(); ++i) cover[i] *= along[i] * along[i] * (3 - 2 * along[i]);
    }
    for (std::size_t i = 0; i < points.size() && fitted.rule->mask; ++i) {
        const glm::vec2 place = landform_.place_of(points[i].position);
        cover[i] *= fitted.rule->mask->height_at(place.x, place.y);
    }
    return cover;
}

void LayerRules::find_covers(std::span<const SurfacePoint> points, std::span<glm::vec4> covers) const {
    for (std::size_t first = 0; first < points.size(); first += Sites::most) {
        const std::span<const SurfacePoint> few = points.subspan(first, std::min(Sites::most, points.size() - first));
        const Sites sites = landform_.sites_of(few);
        std::array<Sites::Column, max_layers> shows_through;
        for (Sites::Column& column : shows_through) std::fill_n(column.begin(), few.size(), 1);
        for (const FittedRule& fitted : rules_) {
            const Sites::Column cover = cover_of(fitted, few, sites);
            // Rounding may take a cover a hair past 1.
            for (std::size_t i = 0; i < few.size(); ++i) shows_through[fitted.layer][i] *= std::abs(1 - cover[i]);
        }
        for (std::size_t i = 0; i < few.size(); ++i) {
            covers[first + i] = 1.0F - glm::vec4(0, shows_through[1][i], shows_through[2][i], shows_through[3][i]);
        }
    }
}

}  // namespace terrabake
