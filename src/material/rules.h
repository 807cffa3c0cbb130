#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "material/landform.h"
#include "material/material_set.h"

namespace terrabake {

/// A set's rules, with their levels worked out for one terrain. Safe to use from many threads. The set must outlive it.
class LayerRules {
public:
    LayerRules(const MaterialSet& set, Landform landform);

    /// How much of those before it each layer covers, at a point whose unit normal has `upness` for its Y.
    glm::vec4 covers_at(const glm::vec3& position, float upness) const;

private:
    /// A bound as a ramp that passes one half at `level`.
    struct Ramp {
        std::size_t measure;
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

    Landform landform_;
    std::vector<FittedRule> rules_;
};

}  // namespace terrabake
