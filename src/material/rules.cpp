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
                fitted.ramps.push_back({static_cast<std::size_t>(bound.measure), levels[levels.size() / 2],
                                        (bound.above ? sharpness : -sharpness) / landform_.spread(bound.measure)});
            }
            rules_.push_back(std::move(fitted));
        }
    }
}

glm::vec4 LayerRules::covers_at(const glm::vec3& position, float upness) const {
    if (rules_.empty()) return {1, 0, 0, 0};
    const Site site = landform_.site_at(position, upness);
    const float curvature = site.measures[static_cast<std::size_t>(Measure::curvature)];

    glm::vec4 shows_through(0, 1, 1, 1);
    for (const FittedRule& fitted : rules_) {
        const float middle = 0.5F + fitted.per_noise * site.noise[fitted.layer] + fitted.per_curvature * curvature;
        float cover = fitted.rule->strength;
        for (const Ramp& ramp : fitted.ramps) {
            const float t =
                std::min(1.0F, std::max(0.0F, middle + (site.measures[ramp.measure] - ramp.level) * ramp.per_unit));
            cover *= t * t * (3 - 2 * t);
        }
        if (fitted.rule->mask) cover *= fitted.rule->mask->height_at(site.place.x, site.place.y);
        shows_through[fitted.layer] *= std::max(0.0F, 1 - cover);
    }

    return 1.0F - shows_through;
}

}  // namespace terrabake
