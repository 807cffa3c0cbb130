#pragma once

#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "material/landform.h"
#include "material/material_set.h"

namespace terrabake {

/// A set's rules, with their levels worked out for one terrain. Safe to use from many threads. The set must outlive it.
class LayerRules {
public:
    LayerRules(const MaterialSet& set, Landform landform);

    /// For each point, how much of the layers before it each layer covers.
    void find_covers(std::span<const SurfacePoint> points, std::span<glm::vec4> covers) const;

    /// Whether a user painted where the layer lies, so that its weights must be kept exactly.
    bool has_mask(int layer) const;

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

    Sites::Column cover_of(const FittedRule& fitted, std::span<const SurfacePoint> points, const Sites& sites) const;

    Landform landform_;
    std::vector<FittedRule> rules_;
};

}  // namespace terrabake
