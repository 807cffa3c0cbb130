// A void is water if the land comes down to one level at its edge. Where a survey merely ends, it does not.
#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <optional>
#include <utility>

#include "overlay/water_search.h"

namespace terrabake {
namespace {

constexpr int coast_blocks = 16;      // Along each side of the survey.
constexpr float highest_cliffs = 80;  // Metres, for long stretches of a coast.

/// A sample of land beside a void.
struct CoastPoint {
    int sample;
    float height;
    float rise;  ///< For each step inland.

    /// Whether the ground, carried on into the void, meets this level.
    bool meets(float level, float tolerance) const {
        return height >= level - tolerance && height - 1.5F * std::max(rise, 0.0F) <= level + tolerance;
    }
};

std::vector<CoastPoint> coast_of(const WaterSearch& search, const Samples& region) {
    const glm::ivec2 last(search.ground.columns - 1, search.ground.rows - 1);
    std::vector<CoastPoint> coast;
    for (const int inside : region) {
        search.for_each_neighbour(inside, [&](int sample) {
            if (!search.is_land(sample)) return;
            const glm::ivec2 at = search.place_of(sample);
            const glm::ivec2 inland = glm::clamp(at + 2 * (at - search.place_of(inside)), glm::ivec2(0), last);
            const float rise = (search.ground.at(inland.x, inland.y) - search.height(sample)) / 2;
            coast.push_back({sample, search.height(sample), std::isnan(rise) ? 0 : rise});
        });
    }
    return coast;
}

/// The one level from which nearly all of a coast rises, if there is such.
std::optional<float> shore_level(std::vector<CoastPoint> coast) {
    std::ranges::sort(coast, {}, &CoastPoint::height);
    const float level = coast[coast.size() / 50].height;
    const auto level_points =
        std::ranges::count_if(coast, [&](const CoastPoint& point) { return point.meets(level, 1); });
    const auto rising = std::ranges::count_if(coast, [](const CoastPoint& point) { return point.rise > 0; });
    if (100 * level_points < 75 * std::ssize(coast) || 100 * rising < 70 * std::ssize(coast)) return std::nullopt;
    return level;
}

/// Whether the survey has void corners and yet reaches every side, as one that was turned or reprojected does.
bool has_collar(const WaterSearch& search) {
    const glm::ivec2 last(search.ground.columns - 1, search.ground.rows - 1);
    glm::ivec2 low = last;
    glm::ivec2 high(0);
    for (int sample = 0; sample < search.size(); ++sample) {
        if (search.is_void(sample)) continue;
        low = glm::min(low, search.place_of(sample));
        high = glm::max(high, search.place_of(sample));
    }
    const std::array corners{0, last.x, search.size() - 1 - last.x, search.size() - 1};
    return std::ranges::all_of(corners, [&](int corner) { return search.is_void(corner); }) &&
           std::max({low.x, low.y, last.x - high.x, last.y - high.y}) <= 2;
}

/// Gives each void that can be reached from a seed the level of the nearest, which may be NaN. Returns those now wet.
std::size_t spread_levels(WaterSearch& search, std::vector<std::pair<int, float>> seeds,
                          std::vector<std::uint8_t>& reached) {
    std::size_t wet = 0;
    for (std::size_t next = 0; next < seeds.size(); ++next) {
        const int from = seeds[next].first;
        const float level = seeds[next].second;
        search.for_each_neighbour(from, [&](int sample) {
            if (!search.is_void(sample) || search.is_wet(sample) || reached[sample] != 0) return;
            reached[sample] = 1;
            search.levels[sample] = level;
            search.has_depth[sample] = search.has_depth[from];
            wet += std::isnan(level) ? 0 : 1;
            seeds.emplace_back(sample, level);
        });
    }
    return wet;
}

class VoidWater {
public:
    explicit VoidWater(WaterSearch& search)
        : search_(search), least_low_share_(has_collar(search) ? 0.85 : 0.25), reached_(search.levels.size()) {
        float highest = 0;
        for (const float height : search.ground.heights) highest = height > highest ? height : highest;
        tolerance_ = std::clamp(highest / 10, 2.0F, 15.0F);
    }

    void consider(const Samples& region) {
        if (region.size() < std::clamp<std::size_t>(search_.levels.size() / 20, 4, 25)) return;
        const std::vector<CoastPoint> coast = coast_of(search_, region);
        if (coast.empty()) return;
        if (search_.rim_share(region) == 0) return consider_lake(region, coast);
        // The zero of a scan's own coordinates is not the sea's.
        const bool may_have_sea = search_.is_on_earth() || std::max(search_.ground.width, search_.ground.depth) > 500;
        if (may_have_sea && (is_sea_coast(coast) || is_round_cliffs(region, coast))) flood_sea(region, coast);
    }

private:
    bool is_sea_coast(const std::vector<CoastPoint>& coast) const {
        double low = 0;
        double rising = 0;
        double falling = 0;
        for (const CoastPoint& point : coast) {
            if (!point.meets(0, tolerance_)) continue;
            ++low;
            rising += point.rise > 0 ? 1 : 0;
            falling += point.rise < 0 ? 1 : 0;
        }
        return low >= least_low_share_ * static_cast<double>(coast.size()) && rising > std::max(2 * falling, low / 4);
    }

    /// An island may stand on low cliffs all round.
    bool is_round_cliffs(const Samples& region, const std::vector<CoastPoint>& coast) const {
        if (!search_.is_on_earth() || search_.rim_share(region) < 0.9 || search_.cell_size() < 10) return false;
        const std::optional<float> level = shore_level(coast);
        return level && *level > 0 && *level < highest_cliffs;
    }

    /// One void may be both the sea and what lies past a border. There the land ends high, for a long way.
    void flood_sea(const Samples& region, const std::vector<CoastPoint>& coast) {
        struct Tally {
            double points = 0;
            double low = 0;
            double heights = 0;
        };
        const auto block_of = [&](const CoastPoint& point) {
            return 1 + search_.place_of(point.sample) * coast_blocks /
                           std::max(search_.ground.columns, search_.ground.rows);
        };
        std::array<std::array<Tally, coast_blocks + 2>, coast_blocks + 2> tallies{};
        for (const CoastPoint& point : coast) {
            const glm::ivec2 block = block_of(point);
            for (int near = 0; near < 9; ++near) {
                Tally& tally = tallies[block.y + near / 3 - 1][block.x + near % 3 - 1];
                ++tally.points;
                tally.low += point.meets(0, tolerance_) ? 1 : 0;
                tally.heights += point.height;
            }
        }
        std::vector<std::pair<int, float>> seeds;
        for (const CoastPoint& point : coast) {
            const Tally& tally = tallies[block_of(point).y][block_of(point).x];
            const bool is_border = tally.low < 0.1 * tally.points && tally.heights > highest_cliffs * tally.points;
            seeds.emplace_back(point.sample, is_border ? NAN : 0);
        }
        // The coast may lie beside other voids too.
        for (const CoastPoint& point : coast) {
            search_.for_each_neighbour(point.sample, [&](int sample) { reached_[sample] = 1; });
        }
        for (const int sample : region) reached_[sample] = 0;
        search_.void_sea += spread_levels(search_, std::move(seeds), reached_);
    }

    void consider_lake(const Samples& region, const std::vector<CoastPoint>& coast) {
        const std::optional<float> level = shore_level(coast);
        if (!level) return;
        search_.flood(region, *level);
        search_.lakes.push_back(*level);
    }

    WaterSearch& search_;
    double least_low_share_;  ///< Of a sea's coast.
    float tolerance_;         ///< How far from zero a coast may lie, in metres.
    std::vector<std::uint8_t> reached_;
};

bool has_voids(const WaterSearch& search) {
    return std::ranges::any_of(search.ground.heights, [](float height) { return std::isnan(height); });
}

}  // namespace

void find_void_water(WaterSearch& search) {
    if (!has_voids(search)) return;
    VoidWater water(search);
    search.for_each_region([&](int sample) { return search.is_void(sample) && !search.is_wet(sample); },
                           [&](const Samples& region) { water.consider(region); });
}

void extend_water_into_voids(WaterSearch& search) {
    if (!has_voids(search)) return;
    std::vector<std::pair<int, float>> seeds;
    for (int sample = 0; sample < search.size(); ++sample) {
        if (!search.is_void(sample) || search.is_wet(sample)) continue;
        search.for_each_neighbour(sample, [&](int other) {
            if (!search.is_void(other)) seeds.emplace_back(other, search.levels[other]);
        });
    }
    std::vector<std::uint8_t> reached(search.levels.size());
    search.voids_by_water = spread_levels(search, std::move(seeds), reached);
}

}  // namespace terrabake
