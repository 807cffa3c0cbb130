#include "material/rules.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "core/weights.h"

namespace terrabake {

LayerRules::LayerRules(const MaterialSet& set, TerrainMeasures measures, const glm::vec2& footprint)
    : measures_(std::make_shared<const TerrainMeasures>(std::move(measures))),
      footprint_(footprint),
      layer_count_(static_cast<int>(set.layers.size())) {
    for (int layer = 0; layer < layer_count_; ++layer) fit(set.layers[layer].rules, layer);
}

LayerRules::LayerRules(const LayerRules& other, const glm::vec2& footprint)
    : measures_(other.measures_),
      footprint_(footprint),
      layer_count_(other.layer_count_),
      rules_(other.rules_),
      needs_geography_(other.needs_geography_),
      held_(other.held_.load()) {}

LayerRules::LayerRules(const std::vector<Rule>& rules, const LayerRules& layers)
    : measures_(layers.measures_), footprint_(0), layer_count_(2) {
    fit(rules, 1);
}

void LayerRules::fit(const std::vector<Rule>& rules, int layer) {
    for (const Rule& rule : rules) {
        const float sharpness = 1 / std::max(rule.softness, 1e-5F);
        FittedRule fitted{&rule, layer, rule.noise * sharpness, -rule.gullies * sharpness};
        for (const Bound& bound : rule.bounds) {
            needs_geography_ = needs_geography_ || bound.measure >= Measure::elevation;
            fitted.ramps.push_back({bound.measure, measures_->resolve(bound.measure, bound.levels),
                                    (bound.above ? sharpness : -sharpness) / measures_->spread(bound.measure)});
        }
        rules_.push_back(std::move(fitted));
    }
}

bool LayerRules::has_mask(int layer) const {
    return std::ranges::any_of(rules_,
                               [&](const FittedRule& fitted) { return fitted.layer == layer && fitted.rule->mask; });
}

MeasuredPoints::Column LayerRules::cover_of(const FittedRule& fitted, std::span<const SurfacePoint> points,
                                            const MeasuredPoints& measured) const {
    MeasuredPoints::Column cover;
    MeasuredPoints::Column middle;
    for (std::size_t i = 0; i < points.size(); ++i) {
        cover[i] = fitted.rule->strength;
        middle[i] = 0.5F + fitted.per_noise * measured.noise[fitted.layer % 4][i] +
                    fitted.per_curvature * measured.of(Measure::curvature)[i];
    }
    for (const Ramp& ramp : fitted.ramps) {
        MeasuredPoints::Column along;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const float unclamped = middle[i] + (measured.of(ramp.measure)[i] - ramp.level) * ramp.per_unit;
            along[i] = std::min(1.0F, std::max(0.0F, unclamped));
        }
        for (std::size_t i = 0; i < points.size(); ++i) cover[i] *= along[i] * along[i] * (3 - 2 * along[i]);
    }
    for (std::size_t i = 0; i < points.size() && fitted.rule->mask; ++i) {
        cover[i] *= fitted.rule->mask->at(measures_->uv_of(points[i].position), footprint_);
    }
    for (std::size_t i = 0; i < points.size() && fitted.rule->outside; ++i) {
        const glm::vec2 off_centre = 2.0F * glm::abs(measures_->uv_of(points[i].position) - 0.5F);
        if (off_centre.x <= (*fitted.rule->outside)[0] && off_centre.y <= (*fitted.rule->outside)[1]) cover[i] = 0;
    }
    return cover;
}

void LayerRules::find_four_covers(int first_layer, std::span<const SurfacePoint> points,
                                  std::span<glm::vec4> covers) const {
    if (rules_.empty()) {
        std::fill_n(covers.begin(), points.size(), glm::vec4(first_layer == 0 ? 1 : 0, 0, 0, 0));
        return;
    }
    for (std::size_t first = 0; first < points.size(); first += MeasuredPoints::most) {
        const std::span<const SurfacePoint> few =
            points.subspan(first, std::min(MeasuredPoints::most, points.size() - first));
        const MeasuredPoints measured = measures_->measure(few, needs_geography_);
        std::array<MeasuredPoints::Column, max_layers> shows_through;
        for (MeasuredPoints::Column& column : shows_through) std::fill_n(column.begin(), few.size(), 1);
        for (const FittedRule& fitted : rules_) {
            if (fitted.layer / 4 != first_layer / 4) continue;
            const MeasuredPoints::Column cover = cover_of(fitted, few, measured);
            // Rounding may take a cover a hair past 1.
            for (std::size_t i = 0; i < few.size(); ++i) shows_through[fitted.layer % 4][i] *= std::abs(1 - cover[i]);
        }
        for (std::size_t i = 0; i < few.size(); ++i) {
            covers[first + i] = 1.0F - glm::vec4(first_layer == 0 ? 0 : shows_through[0][i], shows_through[1][i],
                                                 shows_through[2][i], shows_through[3][i]);
        }
        for (int layer = first_layer; layer < first_layer + 4; ++layer) {
            const auto shows = [layer](const glm::vec4& cover) { return cover[layer % 4] > 0.002F; };
            if (!has_held(layer) && std::ranges::any_of(covers.subspan(first, few.size()), shows)) held_ |= 1U << layer;
        }
    }
}

void LayerRules::find_covers(std::span<const SurfacePoint> points, std::span<glm::vec4> covers) const {
    find_four_covers(0, points, covers);
}

void LayerRules::find_upper_covers(std::span<const SurfacePoint> points, std::span<glm::vec4> covers) const {
    find_four_covers(4, points, covers);
}

void LayerRules::blend(const LayerValues& values, std::span<const SurfacePoint> points, std::span<float> blends) const {
    std::array<glm::vec4, MeasuredPoints::most> covers;
    for (std::size_t first = 0; first < points.size(); first += covers.size()) {
        const std::span<const SurfacePoint> few = points.subspan(first, std::min(covers.size(), points.size() - first));
        find_covers(few, covers);
        for (std::size_t i = 0; i < few.size(); ++i)
            blends[first + i] = glm::dot(glm::make_vec4(values.data()), weights_of_covers(covers[i]));
        if (layer_count_ <= 4) continue;
        find_upper_covers(few, covers);
        for (std::size_t i = 0; i < few.size(); ++i) {
            for (int layer = 0; layer < 4; ++layer)
                blends[first + i] = glm::mix(blends[first + i], values[4 + layer], covers[i][layer]);
        }
    }
}

}  // namespace terrabake
