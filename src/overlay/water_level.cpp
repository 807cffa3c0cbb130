// Level ground is water if the land rises from it all round, and faster than rounding the heights could explain.
#include <algorithm>

#include "core/random.h"
#include "material/climate.h"
#include "overlay/water_search.h"

namespace terrabake {
namespace {

constexpr std::size_t least_lake_samples = 25;
constexpr int widest_look = 24;  // Samples inland.

/// The least difference between neighbours that is common: one metre in a survey of whole metres.
float height_step_of(const WaterSearch& search) {
    std::vector<float> rises;
    for (int probe = 0; probe < 16384; ++probe) {
        const auto sample = static_cast<int>(hash_of(probe) % search.levels.size());
        search.for_each_neighbour(sample, [&](int other) {
            const float rise = std::abs(search.height(other) - search.height(sample));
            if (rise > 0) rises.push_back(rise);
        });
    }
    if (rises.empty()) return 0;
    const auto low = rises.begin() + std::ssize(rises) / 100;
    std::ranges::nth_element(rises, low);
    return *low;
}

/// Whether a sample is the first corner of three by three that are level.
bool starts_level_patch(const Heightfield& ground, int sample) {
    const auto first = static_cast<std::size_t>(sample);
    const auto columns = static_cast<std::size_t>(ground.columns);
    if (first + 2 * columns + 2 >= ground.heights.size()) return false;
    for (std::size_t i = 1; i < 9; ++i) {
        if (ground.heights[first + i / 3 * columns + i % 3] != ground.heights[first]) return false;
    }
    return first % columns + 2 < columns;
}

/// A connected region of one height, and the land round it.
class Flat {
public:
    Flat(WaterSearch& search, const Samples& region)
        : search_(search), region_(region), level_(search.height(region.front())) {
        const Samples shore = search.rings_round(region, 1).front();
        const auto lower = std::ranges::count_if(shore, [&](int sample) { return search.height(sample) < level_; });
        const auto length = static_cast<double>(std::max<std::size_t>(shore.size(), 1));
        has_shore_ = !shore.empty();
        lower_share_ = static_cast<double>(lower) / length;
        radius_ = 2 * static_cast<double>(region.size()) / length;
    }

    bool is_sea() {
        if (level_ != 0) return false;
        if (!has_shore_) return search_.is_on_earth();
        if (search_.depression_at(region_) && lower_share_ > 0.25 && search_.rim_share(region_) < 0.05) return false;
        look_inland();
        // With nothing under it, zero is no mere step of the slope: the survey was cut off there.
        return !ends_at_cliffs() && (lower_share_ < 0.1 || (radius_ >= 4 && !is_among_terraces()));
    }

    bool is_lake(float step) {
        if (region_.size() < least_lake_samples || !has_shore_ || lower_share_ > 0.12 || is_plain()) return false;
        look_inland();
        if (ends_at_cliffs() || is_among_terraces()) return false;
        // The floor of a smooth bowl rounds to one height too, and the bowl then rises as the square of the radius.
        const auto distance = static_cast<double>(rings_.size());
        const double widening = 1 + distance / radius_;
        const double least_rise = std::min(0.5, 0.02 * distance * search_.cell_size());
        return rise_at(rings_.back(), 0.5) >= std::max(1.3 * step * widening * widening, least_rise);
    }

private:
    void look_inland() {
        if (!rings_.empty()) return;
        rings_ = search_.rings_round(region_, static_cast<int>(std::clamp<double>(radius_, 3, widest_look)));
        std::erase_if(rings_, [](const Samples& ring) { return ring.empty(); });
    }

    double rise_at(const Samples& ring, double share) const { return search_.percentile(ring, share) - level_; }

    /// As the filler round a survey does, where its file does not say what stands for no data.
    bool ends_at_cliffs() const {
        const Samples& inland = rings_[std::min<std::size_t>(2, rings_.size() - 1)];
        const double first = rise_at(rings_.front(), 0.15);
        return first > 40 + 2 * std::max(rise_at(inland, 0.5) - rise_at(rings_.front(), 0.5), 0.0);
    }

    /// Whether the land round it comes in level steps of about its own width.
    bool is_among_terraces() const {
        double pairs = 0;
        double steps = 0;
        for (std::size_t ring = 1; ring < rings_.size(); ++ring) {
            for (const int sample : rings_[ring]) {
                search_.for_each_neighbour(sample, [&](int other) {
                    ++pairs;
                    if (search_.height(other) != search_.height(sample)) ++steps;
                });
            }
        }
        return pairs > steps * (1.2 + std::min<double>(radius_, widest_look) / 3);
    }

    /// Water lies in the land, and a plain round it.
    bool is_plain() const {
        const std::optional<Depression> depression = search_.depression_at(region_);
        if (depression && level_ < 0) return !depression->has_lakes;
        if (std::abs(level_) < 3) return false;  // The sea, in a datum of its own.
        const std::optional<glm::dvec2> at = search_.coordinates_of(region_);
        return search_.rim_share(region_) > (at && climate_at(*at).dryness > 0.7F ? 0.2 : 0.7);
    }

    WaterSearch& search_;
    const Samples& region_;
    float level_;
    bool has_shore_;
    double lower_share_;  ///< Of the shore.
    double radius_;       ///< In samples, as if it were round.
    std::vector<Samples> rings_;
};

/// Sounds and bays that are too narrow for the grid to join them to the sea at more than a corner.
void add_inlets(WaterSearch& search) {
    const auto is_zero = [&](int sample) { return search.height(sample) == 0 && !search.is_wet(sample); };
    search.for_each_region(is_zero, [&](const Samples& region) {
        const std::vector<Samples> rings = search.rings_round(region, 2);
        if (rings[0].empty() || search.percentile(rings[0], 0.25) < 0) return;
        if (std::ranges::none_of(rings[1], [&](int sample) { return search.levels[sample] == 0; })) return;
        search.flood(region, 0);
        search.level_sea += region.size();
    });
}

}  // namespace

void find_level_water(WaterSearch& search) {
    const float step = height_step_of(search);
    const std::size_t least_sea = search.levels.size() / 500;
    search.for_each_region([&](int sample) { return starts_level_patch(search.ground, sample); },
                           [&](int seed, int sample) { return search.height(sample) == search.height(seed); },
                           [&](const Samples& region) {
                               const float level = search.height(region.front());
                               Flat flat(search, region);
                               if (region.size() >= least_sea && flat.is_sea()) {
                                   search.flood(region, 0);
                                   search.level_sea += region.size();
                               } else if (flat.is_lake(step)) {
                                   search.flood(region, level);
                                   search.lakes.push_back(level);
                               }
                           });
    if (search.level_sea == 0) return;
    std::erase(search.lakes, 0.0F);  // Lagoons count with the sea.
    add_inlets(search);
}

}  // namespace terrabake
