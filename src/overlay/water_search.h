// The search for water in a survey's heights. Each step marks what it finds for those that follow.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "core/heightfield.h"

namespace terrabake {

/// Samples, by their index in the grid.
using Samples = std::vector<int>;

/// A part of the Earth that lies under sea level, and is not sea.
struct Depression {
    double west, south, east, north;
    float lowest_land;  ///< Its elevation, with room for a survey's error.
    bool has_lakes;     ///< If not, a level floor there is a salt pan.
    bool is_filled;     ///< Whether a lake stands at `lowest_land`.
};

class WaterSearch {
public:
    /// The heights are elevations, with NaN for a void, and the width and depth are metres on the ground.
    /// `locate` gives the longitude and latitude at a place from 0 to 1 between the rims; it may be empty.
    WaterSearch(Heightfield elevations, std::function<glm::dvec2(const glm::dvec2&)> locate);

    Heightfield ground;
    std::vector<float> levels;  ///< The elevation of the water's surface, or NaN.
    std::vector<std::uint8_t> has_depth;

    // What was found, in samples.
    std::size_t level_sea = 0;
    std::size_t noisy_sea = 0;
    std::size_t void_sea = 0;
    std::size_t deep_sea = 0;
    std::size_t voids_by_water = 0;
    std::size_t dry_below_sea = 0;
    std::vector<float> lakes;  ///< Their elevations.

    int size() const { return static_cast<int>(levels.size()); }
    float height(int sample) const { return ground.heights[sample]; }
    bool is_void(int sample) const { return std::isnan(height(sample)); }
    bool is_wet(int sample) const { return !std::isnan(levels[sample]); }
    bool is_land(int sample) const { return !is_void(sample) && !is_wet(sample); }
    bool is_on_earth() const { return static_cast<bool>(locate_); }
    double cell_size() const { return std::sqrt(ground.cell_width() * ground.cell_depth()); }
    glm::ivec2 place_of(int sample) const { return {sample % ground.columns, sample / ground.columns}; }

    void flood(const Samples& region, float level);

    /// The part of the rim that these samples take up, from 0 to 1.
    double rim_share(const Samples& region) const;

    /// Of the region's middle.
    std::optional<glm::dvec2> coordinates_of(const Samples& region) const;
    std::optional<Depression> depression_at(const Samples& region) const;

    template <class Visit>
    void for_each_neighbour(int sample, Visit visit) const {
        const int column = sample % ground.columns;
        if (column > 0) visit(sample - 1);
        if (column + 1 < ground.columns) visit(sample + 1);
        if (sample >= ground.columns) visit(sample - ground.columns);
        if (sample + ground.columns < size()) visit(sample + ground.columns);
    }

    /// Calls `visit(region)` once for each connected region that holds a seed. `joins(seed, sample)` says what belongs.
    template <class IsSeed, class Joins, class Visit>
    void for_each_region(IsSeed is_seed, Joins joins, Visit visit) const {
        std::vector<std::uint8_t> seen(levels.size());
        Samples region;
        for (int seed = 0; seed < size(); ++seed) {
            if (seen[seed] != 0 || !is_seed(seed)) continue;
            region.assign(1, seed);
            seen[seed] = 1;
            for (std::size_t next = 0; next < region.size(); ++next) {
                for_each_neighbour(region[next], [&](int sample) {
                    if (seen[sample] != 0 || !joins(seed, sample)) return;
                    seen[sample] = 1;
                    region.push_back(sample);
                });
            }
            visit(region);
        }
    }

    template <class Belongs, class Visit>
    void for_each_region(Belongs belongs, Visit visit) const {
        for_each_region(
            belongs, [&](int, int sample) { return belongs(sample); }, visit);
    }

    /// The samples at one step from a region, at two, and so on up to `count`. A void ends the way.
    std::vector<Samples> rings_round(const Samples& region, int count);

    /// The height that a share of these samples lie below. There must be one.
    float percentile(const Samples& samples, double share) const;

private:
    std::function<glm::dvec2(const glm::dvec2&)> locate_;
    std::vector<std::uint32_t> visits_;  ///< The number of the last call of `rings_round` that reached a sample.
    std::uint32_t visit_ = 0;
};

/// Seas and lakes that the survey stores as one height.
void find_level_water(WaterSearch& search);

/// Seas and lakes that it leaves as voids.
void find_void_water(WaterSearch& search);

/// Seas whose floor it has, and those that a radar left as noise about zero.
void find_water_below_sea_level(WaterSearch& search);

/// Carries water on through the voids that are nearer to it than to any land.
void extend_water_into_voids(WaterSearch& search);

}  // namespace terrabake
