// Ground under sea level is sea floor if it is open to the world beyond the survey, and too deep for a polder.
#include <algorithm>
#include <utility>

#include "overlay/water_search.h"

namespace terrabake {
namespace {

constexpr float deepest_polder = 10;
constexpr float deepest_land = 440;
constexpr float radar_noise = 12;  // The most that it strays from the sea's level, in metres.

/// Whether heights scatter about zero with no regard to their neighbours, as no land's do.
bool is_noise_about_zero(const WaterSearch& search, const Samples& region) {
    double sum = 0;
    double squares = 0;
    double pairs = 0;
    double differences = 0;
    for (const int sample : region) {
        const double height = search.height(sample);
        sum += height;
        squares += height * height;
        search.for_each_neighbour(sample, [&](int other) {
            if (!(std::abs(search.height(other)) <= radar_noise)) return;
            ++pairs;
            differences += (search.height(other) - height) * (search.height(other) - height);
        });
    }
    const auto count = static_cast<double>(region.size());
    const double mean = sum / count;
    const double variance = squares / count - mean * mean;
    // Of pure noise, the mean square difference is twice the variance.
    return variance >= 2 && mean > -1 && mean * mean < variance && differences > 1.2 * variance * pairs;
}

void find_noisy_sea(WaterSearch& search) {
    const auto is_high = [](float height) { return height > 10 * radar_noise; };
    if (search.cell_size() < 20 || std::ranges::none_of(search.ground.heights, is_high)) return;
    const auto is_near_zero = [&](int sample) { return std::abs(search.height(sample)) <= radar_noise; };
    search.for_each_region(is_near_zero, [&](const Samples& region) {
        if (region.size() < search.levels.size() / 10 || !is_noise_about_zero(search, region)) return;
        search.flood(region, 0);
        search.noisy_sea += region.size();
    });
}

/// Whether a region reaches the rim, or a void that does.
bool is_open(const WaterSearch& search, const Samples& region, const std::vector<std::uint8_t>& beyond) {
    bool open = search.rim_share(region) > 0;
    for (std::size_t i = 0; i < region.size() && !open; ++i) {
        search.for_each_neighbour(region[i], [&](int sample) { open = open || beyond[sample] != 0; });
    }
    return open;
}

/// A polder is as low by its dike as in its middle, where a shallow sea goes on deepening.
bool shelves(WaterSearch& search, const Samples& region, const Samples& shore) {
    if (shore.empty() || search.percentile(region, 0.1) > -3) return false;
    Samples shallows = search.rings_round(shore, 3).back();
    std::erase_if(shallows, [&](int sample) { return search.height(sample) >= 0; });
    return !shallows.empty() && search.percentile(shallows, 0.5) > search.percentile(region, 0.25) / 3;
}

class LowGround {
public:
    explicit LowGround(WaterSearch& search) : search_(search), beyond_(search.levels.size()) {
        search.for_each_region([&](int sample) { return search.is_void(sample); },
                               [&](const Samples& region) {
                                   if (search.rim_share(region) == 0) return;
                                   for (const int sample : region) beyond_[sample] = 1;
                               });
    }

    void sort_out() {
        std::vector<Samples> closed;
        search_.for_each_region([&](int sample) { return search_.height(sample) < 0 && !search_.is_wet(sample); },
                                [&](const Samples& region) {
                                    if (!take_if_water(region)) closed.push_back(region);
                                });
        for (const Samples& region : closed) {
            if (search_.deep_sea > 0 && is_cut_off_bay(region)) {
                fill(region, 0);
            } else {
                search_.dry_below_sea += region.size();
            }
        }
    }

private:
    bool take_if_water(const Samples& region) {
        const Samples shore = search_.rings_round(region, 1).front();
        const auto by_sea = std::ranges::count_if(shore, [&](int sample) { return search_.levels[sample] == 0; });
        if (by_sea > 0 && 2 * region.size() <= 3 * shore.size()) {
            // The dips that resampling leaves along a coast.
            search_.flood(region, 0);
            return true;
        }
        // The sea floor alone would be hidden altogether.
        if (shore.empty()) return false;

        const float floor = search_.percentile(region, 0.05);
        const std::optional<Depression> depression = search_.depression_at(region);
        if (depression && floor > depression->lowest_land - 5) return false;
        if (depression && depression->is_filled) return fill_lake(region, depression->lowest_land);
        if (floor < -deepest_land) return fill(region, 0);
        // A survey that stores its sea as a level has no sea floor elsewhere.
        if (search_.level_sea + search_.void_sea > 0 && by_sea == 0) return false;
        if (!is_open(search_, region, beyond_) || is_round_a_lake(region, shore)) return false;
        if (floor < -deepest_polder * (by_sea > 0 ? 2.0F : 1.0F)) return fill(region, 0);
        return search_.is_on_earth() && !depression && by_sea == 0 && shelves(search_, region, shore) &&
               fill(region, 0);
    }

    /// Then the survey shows where the water stands. But a sea floor may have been cut off at some depth.
    bool is_round_a_lake(const Samples& region, const Samples& shore) const {
        const auto by_lake = std::ranges::count_if(shore, [&](int sample) { return search_.levels[sample] < 0; });
        return 8 * by_lake > std::ssize(shore) && search_.rim_share(region) < 0.4;
    }

    /// A coarse grid closes straits.
    bool is_cut_off_bay(const Samples& region) {
        const bool may_be_polder = region.size() > 4 && search_.percentile(region, 0.05) > -deepest_polder;
        if (may_be_polder || search_.depression_at(region)) return false;
        // At this scale every deep basin that is dry is one of the known ones.
        if (search_.is_on_earth() && search_.cell_size() > 5000) return true;
        const Samples near = search_.rings_round(region, 3).back();
        return std::ranges::any_of(near, [&](int sample) { return search_.has_depth[sample] != 0; });
    }

    bool fill_lake(const Samples& region, float level) {
        for (const int sample : region) {
            if (search_.height(sample) >= level) continue;
            search_.levels[sample] = level;
            search_.has_depth[sample] = 1;
        }
        search_.lakes.push_back(level);
        return true;
    }

    /// Level floors in it that passed for lakes go under too.
    bool fill(Samples region, float level) {
        for (const int sample : region) search_.has_depth[sample] = 1;
        for (std::size_t next = 0; next < region.size(); ++next) {
            search_.for_each_neighbour(region[next], [&](int sample) {
                if (!(search_.levels[sample] < level) || std::exchange(search_.has_depth[sample], 1) != 0) return;
                std::erase(search_.lakes, search_.levels[sample]);
                region.push_back(sample);
            });
        }
        search_.flood(region, level);
        search_.deep_sea += region.size();
        return true;
    }

    WaterSearch& search_;
    std::vector<std::uint8_t> beyond_;  ///< The voids that reach the rim.
};

}  // namespace

void find_water_below_sea_level(WaterSearch& search) {
    if (std::ranges::none_of(search.ground.heights, [](float height) { return height < 0; })) return;
    if (search.level_sea == 0) find_noisy_sea(search);
    LowGround(search).sort_out();
}

}  // namespace terrabake
