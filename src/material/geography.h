// What lies beyond a terrain's shape: its elevations, its climate and its shores.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Nothing grows nearer to the water than this, which is about a texel of its map.
inline constexpr float least_shore_distance = 0.1F;

/// Reads `Water::map`. A `uv` runs from 0 to 1 between the rims.
class ShoreDistance {
public:
    explicit ShoreDistance(const Water& water);

    /// From -1 well out in the water to 1 well inland, or where there is no water at all.
    float at(const glm::vec2& uv) const;

private:
    Image map_;
};

/// A terrain that is no survey is taken for a range like the Alps.
class Geography {
public:
    struct Point {
        float elevation;
        float latitude;
        float treeline;
        float snowline;
        float dryness;
    };

    /// `elevations` is for an image that holds them.
    Geography(const Terrain& terrain, const std::optional<Placement>& elevations);

    Point at(const glm::vec2& uv, float y) const;

    /// The Y of the unit normal that the real ground has, from the model's.
    float true_upness(float upness) const;

    /// The terrain's longest side on the ground, in metres.
    float extent() const { return extent_; }

private:
    float floor_elevation_;
    float elevation_per_y_;
    float exaggeration_;
    float extent_;
    int cells_ = 1;                    ///< Along each side of `climates_`.
    std::vector<glm::vec4> climates_;  ///< Latitude, treeline, snowline and dryness.
};

}  // namespace terrabake
