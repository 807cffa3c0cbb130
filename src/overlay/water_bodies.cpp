// From a model's heights to the search's elevations, and back.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <glm/common.hpp>

#include "core/placement.h"
#include "core/units.h"
#include "field/summary.h"
#include "field/voids.h"
#include "overlay/water.h"
#include "overlay/water_search.h"

namespace terrabake {
namespace {

// Twice as fine as the water's map, so that a larger grid has nothing to add.
constexpr int most_water_samples = 2049;

/// Picks samples of a field, and blends none: level water must stay level to the last bit.
class Subgrid {
public:
    /// Over the middle `size` of the field.
    Subgrid(const Heightfield& field, const glm::dvec2& size) : size_(size) {
        const glm::ivec2 cells(field.columns - 1, field.rows - 1);
        first_ = glm::round(glm::dvec2(cells) * (1.0 - size / glm::dvec2(field.width, field.depth)) / 2.0);
        span_ = cells - 2 * first_;
        const int stride = (std::max(span_.x, span_.y) - 1) / (most_water_samples - 1) + 1;
        cells_ = glm::max(span_ / stride, 1);
    }

    /// `value(index)` is asked for each sample of the field that is picked.
    template <class Value>
    Heightfield pick(const Heightfield& field, Value value) const {
        Heightfield picked{cells_.x + 1, cells_.y + 1, size_.x, size_.y};
        picked.heights.reserve(picked.index(0, picked.rows));
        std::vector<int> columns(picked.columns);
        for (int column = 0; column < picked.columns; ++column)
            columns[column] = first_.x + scaled(column, cells_.x, span_.x);
        for (int row = 0; row < picked.rows; ++row) {
            const std::size_t start = field.index(0, first_.y + scaled(row, cells_.y, span_.y));
            for (const int column : columns) picked.heights.push_back(value(start + column));
        }
        return picked;
    }

    /// The index of the picked sample that is nearest to one of the field's.
    std::size_t nearest(int column, int row) const {
        const glm::ivec2 at = glm::clamp(glm::ivec2(column, row) - first_, glm::ivec2(0), span_);
        return static_cast<std::size_t>(scaled(at.y, span_.y, cells_.y)) * (cells_.x + 1) +
               scaled(at.x, span_.x, cells_.x);
    }

private:
    static int scaled(std::int64_t place, int from, int to) { return static_cast<int>((place * to + from / 2) / from); }

    glm::dvec2 size_;
    glm::ivec2 first_{};
    glm::ivec2 span_{};
    glm::ivec2 cells_{};
};

WaterSearch search_survey(const ShapedField& shaped, const Subgrid& grid, const ShapeOptions& shape) {
    const Placement& place = *shaped.elevations;
    // Scaling has rounded the heights, and zero must be zero again.
    const double rounding =
        4 * FLT_EPSILON * (std::abs(place.floor_elevation) + std::abs(elevation_at(place, shaped.height)));
    const double per_metre = place.scale / place.exaggeration;
    Heightfield elevations = grid.pick(shaped.field, [&](std::size_t sample) {
        if (!shaped.voids.empty() && shaped.voids[sample] != 0) return NAN;
        const double elevation = place.floor_elevation + shaped.field.heights[sample] * per_metre;
        // Smoothing has bent the water with the terraces, but by less than half a step.
        if (shape.deterrace) return static_cast<float>(std::round(elevation));
        return std::abs(elevation) <= rounding ? 0 : static_cast<float>(elevation);
    });
    elevations.width *= place.scale;
    elevations.depth *= place.scale;

    std::function<glm::dvec2(const glm::dvec2&)> locate;
    if (shaped.place && is_on_earth(*shaped.place)) {
        locate = [&shaped](const glm::dvec2& uv) {
            return coordinates_at(*shaped.place, 0.5 + (uv - 0.5) * shaped.frame.inner_size / shaped.frame.size);
        };
    }
    WaterSearch search(std::move(elevations), std::move(locate));
    const bool voids_may_be_water = shape.voids != Voids::cut;
    find_level_water(search);
    if (voids_may_be_water) find_void_water(search);
    find_water_below_sea_level(search);
    if (voids_may_be_water) extend_water_into_voids(search);
    return search;
}

/// A sea under the lowest sample stands at y = 0, so that the model keeps its size.
float y_of_level(const ShapedField& shaped, double elevation) {
    const double y = y_of_elevation(*shaped.elevations, elevation);
    return static_cast<float>(elevation == 0 ? std::max(y, 0.0) : y);
}

void level_voids(ShapedField& shaped, const Subgrid& grid, const WaterSearch& search, bool is_tile) {
    Heightfield& field = shaped.field;
    std::vector<std::size_t> dry;
    bool has_changed = false;
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            if (shaped.voids[field.index(column, row)] == 0) continue;
            const auto sample = static_cast<int>(grid.nearest(column, row));
            if (!search.is_wet(sample)) {
                dry.push_back(field.index(column, row));
                continue;
            }
            const float level = y_of_level(shaped, search.levels[sample]);
            float& height = field.at(column, row);
            height = search.has_depth[sample] != 0 ? std::min(height, level) : level;
            has_changed = true;
        }
    }
    // The other voids were filled with no thought of the water, and would end in a wall beside it.
    if (!has_changed || dry.empty() || is_tile) return;
    for (const std::size_t sample : dry) field.heights[sample] = NAN;
    fill_voids(field);
}

std::string describe_lakes(const std::vector<float>& lakes) {
    const auto [lowest, highest] = std::ranges::minmax(lakes);
    const auto metres = [](float elevation) { return fmt::format("{} m", std::lround(elevation)); };
    const std::string levels = metres(lowest) == metres(highest)
                                   ? metres(lowest)
                                   : fmt::format("{} to {}", std::lround(lowest), metres(highest));
    return lakes.size() == 1 ? "a lake at " + levels
                             : fmt::format("{} lakes at {}", format_count(lakes.size()), levels);
}

void report_search(const WaterSearch& search, Remarks& remarks) {
    const auto percent = [&](std::size_t samples) {
        return format_number(100.0 * static_cast<double>(samples) / search.size(), 2) + "%";
    };
    std::vector<std::string> found;
    for (const auto& [samples, how] : {std::pair(search.deep_sea, "with its depths"),
                                       {search.level_sea, "stored as a level 0 m"},
                                       {search.noisy_sea, "stored as noise about 0 m"},
                                       {search.void_sea, "stored as voids, which are levelled"}}) {
        if (samples > 0) found.push_back(fmt::format("{} is sea, {}", percent(samples), how));
    }
    const bool has_sea = !found.empty();
    const bool has_lakes = !search.lakes.empty();
    if (has_lakes) found.push_back(fmt::format("it has {}", describe_lakes(search.lakes)));
    if (search.voids_by_water > search.levels.size() / 200) {
        found.push_back(fmt::format("the water goes on through {} that is voids", percent(search.voids_by_water)));
    }
    if (search.dry_below_sea > search.levels.size() / 200) {
        found.push_back(fmt::format("{} lies under sea level and is left dry", percent(search.dry_below_sea)));
    }
    if (found.empty()) return;
    const char* value = has_sea ? (has_lakes ? "sea and lakes" : "sea") : (has_lakes ? "lakes" : "none");
    remarks.inferences.push_back({"water", value, fmt::format("{}", fmt::join(found, "; ")), "--water"});
}

WaterBodies bodies_of(const ShapedField& shaped, const Subgrid& grid, const WaterSearch& search) {
    if (std::ranges::all_of(search.levels, [](float level) { return std::isnan(level); })) return {};
    WaterBodies bodies;
    bodies.levels = bodies.ground = grid.pick(shaped.field, [&](std::size_t i) { return shaped.field.heights[i]; });
    for (int sample = 0; sample < search.size(); ++sample) {
        const float level = search.is_wet(sample) ? y_of_level(shaped, search.levels[sample]) : NAN;
        bodies.levels.heights[sample] = level;
        if (search.is_wet(sample) && search.has_depth[sample] == 0) bodies.ground.heights[sample] = level;
    }
    return bodies;
}

}  // namespace

WaterBodies flood_field(const Heightfield& field, double level) {
    const Subgrid grid(field, {field.width, field.depth});
    WaterBodies bodies;
    bodies.levels = bodies.ground = grid.pick(field, [&](std::size_t sample) { return field.heights[sample]; });
    const HeightSummary heights = summarise_heights(bodies.ground);
    const double rounding = 8 * FLT_EPSILON * std::max(std::abs(heights.lowest), std::abs(heights.highest));
    if (heights.lowest > level + rounding) return {};
    const auto surface = static_cast<float>(level);
    for (std::size_t i = 0; i < bodies.ground.heights.size(); ++i) {
        float& ground = bodies.ground.heights[i];
        if (std::abs(ground - level) <= rounding) ground = surface;
        bodies.levels.heights[i] = ground <= surface ? surface : NAN;
    }
    return bodies;
}

WaterBodies find_water(ShapedField& shaped, const ShapeOptions& shape, const WaterOptions& options, Remarks& remarks) {
    using Kind = WaterOptions::Kind;
    if (options.kind == Kind::off) return {};
    const bool is_automatic = options.kind == Kind::automatic;
    bool has_void_sea = false;
    if (shaped.place && shaped.has_true_elevations && (is_automatic || !shaped.voids.empty())) {
        const Subgrid grid(shaped.field, shaped.frame.inner_size);
        const bool may_level = shape.voids == Voids::fill;
        const WaterSearch search = search_survey(shaped, grid, shape);
        if (may_level && !shaped.voids.empty()) level_voids(shaped, grid, search, shape.range.has_value());
        if (is_automatic) {
            report_search(search, remarks);
            return bodies_of(shaped, grid, search);
        }
        has_void_sea = search.void_sea > 0;
    }
    if (is_automatic) return {};
    if (options.kind == Kind::share) return flood_field(shaped.field, options.level * shaped.height);
    if (!shaped.elevations) return flood_field(shaped.field, options.level);
    const double level = y_of_elevation(*shaped.elevations, options.level);
    return flood_field(shaped.field, has_void_sea && options.level >= 0 ? std::max(level, 0.0) : level);
}

}  // namespace terrabake
