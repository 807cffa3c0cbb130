#pragma once

#include <atomic>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <span>
#include <vector>

#include "material/material_set.h"
#include "material/measures.h"

namespace terrabake {

/// A set's rules, with their levels worked out for one terrain. Safe to use from many threads. The set must outlive it.
class LayerRules {
public:
    /// A mask is averaged over `footprint`, as shares of the terrain's sides, round each point.
    LayerRules(const MaterialSet& set, TerrainMeasures measures, const glm::vec2& footprint = {});

    /// The same rules, for texels of another size.
    LayerRules(const LayerRules& other, const glm::vec2& footprint);

    /// As for two layers, of which the second has these rules, on the terrain of `layers`. They must outlive it.
    LayerRules(const std::vector<Rule>& rules, const LayerRules& layers);

    /// For each point, how much of the layers before it each layer covers.
    void find_covers(std::span<const SurfacePoint> points, std::span<glm::vec4> covers) const;

    /// The same for layers 4 to 7.
    void find_upper_covers(std::span<const SurfacePoint> points, std::span<glm::vec4> covers) const;

    /// For each point, the layers' values in the proportions in which the layers show.
    void blend(const LayerValues& values, std::span<const SurfacePoint> points, std::span<float> blends) const;

    int layer_count() const { return layer_count_; }

    /// Whether a user painted where the layer lies, so that its weights must be kept exactly.
    bool has_mask(int layer) const;

    /// Whether a layer's rules have held at any point that was asked about so far.
    bool has_held(int layer) const { return (held_ >> layer & 1) != 0; }

    const TerrainMeasures& measures() const { return *measures_; }

private:
    /// A bound as a ramp that passes one half at `level`.
    struct Ramp {
        Measure measure;
        float level;
        float per_unit;
    };

    struct FittedRule {
        const Rule* rule;
        int layer;
        float per_noise;
        float per_curvature;
        std::vector<Ramp> ramps;
    };

    void fit(const std::vector<Rule>& rules, int layer);
    void find_four_covers(int first_layer, std::span<const SurfacePoint> points, std::span<glm::vec4> covers) const;
    MeasuredPoints::Column cover_of(const FittedRule& fitted, std::span<const SurfacePoint> points,
                                    const MeasuredPoints& measured) const;

    std::shared_ptr<const TerrainMeasures> measures_;
    glm::vec2 footprint_;
    int layer_count_;
    std::vector<FittedRule> rules_;
    bool needs_geography_ = false;
    mutable std::atomic<unsigned> held_ = 1;  ///< A bit for each layer.
};

}  // namespace terrabake
