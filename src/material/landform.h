// What the rules know of a terrain. It is surveyed at a fixed number of points, however large its grid is.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "core/heightfield.h"
#include "material/material_set.h"
#include "terrabake/terrain.h"

namespace terrabake {

struct SurfacePoint {
    glm::vec3 position;
    float upness;  ///< The Y of the unit normal.
};

SurfacePoint surface_point(const Geometry& geometry, std::size_t vertex);

/// A few points as rules see them, with a column for each quantity so that loops over them are vector code.
struct Sites {
    static constexpr std::size_t most = 64;
    using Column = std::array<float, most>;

    std::array<Column, measure_count> measures;
    std::array<Column, max_layers> noise;  ///< With a deviation of about 1.

    const Column& of(Measure measure) const { return measures[static_cast<std::size_t>(measure)]; }
};

class Landform {
public:
    /// `field` is null for a kept mesh. With `shared_scale`, percentiles are those of an imagined, typical terrain of
    /// the same height, so that neighbouring tiles agree on them.
    Landform(const Terrain& terrain, const Heightfield* field, std::uint64_t seed, bool shared_scale);

    /// Of at most `Sites::most` points.
    Sites sites_of(std::span<const SurfacePoint> points) const;

    /// From -0.5 to 0.5 between the rims.
    glm::vec2 place_of(const glm::vec3& position) const { return glm::vec2(position.x, position.z) * per_size_; }

    /// In the measure's own unit.
    float resolve(Measure measure, const Level& level) const;

    /// The range of a measure over nearly all of the land. Never zero.
    float spread(Measure measure) const;

private:
    void survey(const Terrain& terrain, const Heightfield* field);
    float rise_at(const glm::vec3& position) const;
    float strata_at(float height, float wobble) const;
    glm::vec4 noise_at(const glm::vec3& position) const;

    glm::vec2 per_size_;
    float side_;
    float low_;     ///< The y of 0%.
    float height_;  ///< From 0% to 100%.
    Heightfield smooth_;
    float typical_rise_;  ///< Of the surface over or under `smooth_`.
    std::vector<glm::vec4> noise_;
    std::array<float, 64> beds_;
    std::vector<float> heights_, slopes_;  ///< Sorted. Empty where percentiles are not the terrain's own.
};

}  // namespace terrabake
