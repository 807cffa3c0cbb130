// What the rules know of a terrain. Its statistics come from a bounded number of points, however large its grid is.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <span>
#include <vector>

#include "core/heightfield.h"
#include "material/dress.h"
#include "material/geography.h"
#include "material/material_set.h"
#include "terrabake/terrain.h"

namespace terrabake {

struct SurfacePoint {
    glm::vec3 position;
    float upness;  ///< The Y of the unit normal.
};

SurfacePoint surface_point(const Geometry& geometry, std::size_t vertex);
SurfacePoint surface_point(const Heightfield& field, double x, double z);

/// Of the cell that starts at a sample, whose width and depth are `cell`.
float cell_upness(const Heightfield& field, int column, int row, const glm::dvec2& cell);

/// A few points as rules see them, with a column for each quantity so that loops over them are vector code.
struct MeasuredPoints {
    static constexpr std::size_t most = 64;
    using Column = std::array<float, most>;

    std::array<Column, measure_count> measures;
    std::array<Column, max_layers> noise;  ///< With a deviation of about 1.

    const Column& of(Measure measure) const { return measures[static_cast<std::size_t>(measure)]; }
    Column& of(Measure measure) { return measures[static_cast<std::size_t>(measure)]; }
};

class TerrainMeasures {
public:
    /// `field` is null for a kept mesh. With `shared_scale`, percentiles are those of an imagined, typical terrain of
    /// the same height, so that neighbouring tiles agree on them. Unless it is `for_rules` it knows only the shore and
    /// the geography, which is quicker.
    TerrainMeasures(const Terrain& terrain, const Heightfield* field, const DressOptions& options,
                    bool for_rules = true);

    /// Of at most `MeasuredPoints::most` points. The measures of geography are left out unless they are asked for.
    MeasuredPoints measure(std::span<const SurfacePoint> points, bool with_geography) const;

    /// From 0 to 1 between the rims.
    glm::vec2 uv_of(const glm::vec3& position) const { return glm::vec2(position.x, position.z) * per_size_ + 0.5F; }

    /// Whether it is far enough from the water for anything to grow.
    bool is_ashore(const glm::vec3& position) const { return shore_.at(uv_of(position)) >= least_shore_distance; }

    /// In the measure's own unit. Of three levels it is the middle one.
    float resolve(Measure measure, std::span<const Level> levels) const;

    /// The range of a measure over nearly all of the land. Never zero.
    float spread(Measure measure) const;

    /// Spread evenly over all that is not water.
    std::span<const SurfacePoint> land() const { return land_; }

    /// The y of a level floor that takes up much of the terrain.
    std::optional<float> level_floor() const { return level_floor_; }

    const Geography& geography() const { return geography_; }
    const ShoreDistance& shore() const { return shore_; }

private:
    void sample_land(const Terrain& terrain, const Heightfield* field);
    void gather_statistics();
    void measure_geography(std::span<const SurfacePoint> points, MeasuredPoints& measured) const;
    float resolve_one(Measure measure, const Level& level) const;
    float rise_at(const glm::vec3& position) const;
    float strata_at(float height, float wobble) const;
    glm::vec4 noise_at(const glm::vec3& position) const;

    Geography geography_;
    ShoreDistance shore_;
    glm::vec2 per_size_;
    float side_;
    float low_;     ///< The y of 0%.
    float height_;  ///< From 0% to 100%.
    Heightfield smooth_;
    float typical_rise_;  ///< Of the surface over or under `smooth_`.
    int noise_side_ = 0;
    std::vector<glm::vec4> noise_;
    std::array<float, 64> beds_;
    std::vector<SurfacePoint> land_;  ///< From the lowest to the highest.
    std::optional<float> level_floor_;
    /// From the lowest and from the flattest. Empty where percentiles are not the terrain's own.
    std::vector<float> heights_, upnesses_;
};

}  // namespace terrabake
