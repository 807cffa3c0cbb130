#include "material/geography.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/placement.h"
#include "material/climate.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

constexpr glm::dvec2 imagined_coordinates(8, 46);
constexpr float imagined_floor = 600;
constexpr float imagined_relief = 3200;

constexpr float climate_cell = 100'000;  // Metres.

/// `value(x, y)` is asked for the four corners of the cell that holds a place. There are `cells` along each side.
template <class Value>
auto blend_corners(const glm::vec2& place, const glm::ivec2& cells, Value value) {
    const glm::vec2 inside = glm::clamp(place, glm::vec2(0), glm::vec2(cells));
    const glm::ivec2 cell = glm::min(glm::ivec2(inside), cells - 1);
    const glm::vec2 within = inside - glm::vec2(cell);
    return glm::mix(glm::mix(value(cell.x, cell.y), value(cell.x + 1, cell.y), within.x),
                    glm::mix(value(cell.x, cell.y + 1), value(cell.x + 1, cell.y + 1), within.x), within.y);
}

}  // namespace

ShoreDistance::ShoreDistance(const Water& water) {
    if (!water.map.levels.empty()) map_ = decompress_level(water.map, 0);
}

float ShoreDistance::at(const glm::vec2& uv) const {
    if (map_.pixels.empty()) return 1;
    const glm::ivec2 sides(map_.width, map_.height);
    const float red = blend_corners(uv * glm::vec2(sides) - 0.5F, sides - 1,
                                    [&](int x, int y) { return static_cast<float>(map_.at(x, y)[0]); });
    return 1 - red / 128;
}

Geography::Geography(const Terrain& terrain, const std::optional<Placement>& elevations)
    : floor_elevation_(imagined_floor),
      elevation_per_y_(static_cast<float>(imagined_relief / (terrain.size[1] > 0 ? terrain.size[1] : 1))),
      exaggeration_(terrain.place ? static_cast<float>(terrain.place->exaggeration) : 1) {
    if (const std::optional<Placement>& known = terrain.place ? terrain.place : elevations) {
        floor_elevation_ = static_cast<float>(known->floor_elevation);
        elevation_per_y_ = static_cast<float>(known->scale / known->exaggeration);
    }
    const double scale = terrain.place ? terrain.place->scale : elevation_per_y_;
    extent_ = static_cast<float>(scale * std::max(terrain.size[0], terrain.size[2]));

    const Placement* on_earth = terrain.place && is_on_earth(*terrain.place) ? &*terrain.place : nullptr;
    if (on_earth != nullptr) cells_ = static_cast<int>(std::clamp(extent_ / climate_cell, 8.0F, 256.0F));
    for (int row = 0; row <= cells_; ++row) {
        for (int column = 0; column <= cells_; ++column) {
            const glm::dvec2 uv = glm::dvec2(column, row) / static_cast<double>(cells_);
            const glm::dvec2 coordinates = on_earth != nullptr ? coordinates_at(*on_earth, uv) : imagined_coordinates;
            const Climate climate = climate_at(coordinates);
            climates_.emplace_back(coordinates.y, climate.treeline, climate.snowline, climate.dryness);
        }
    }
}

Geography::Point Geography::at(const glm::vec2& uv, float y) const {
    const glm::vec4 climate =
        blend_corners(uv * static_cast<float>(cells_), glm::ivec2(cells_),
                      [&](int column, int row) { return climates_[row * (cells_ + 1) + column]; });
    const float elevation = floor_elevation_ + y * elevation_per_y_;
    // Mountains catch the rain, so a desert's ranges are wooded.
    const float upland = std::clamp((elevation / std::max(climate[1], 1000.0F) - 0.35F) / 0.5F, 0.0F, 1.0F);
    return {elevation, climate[0], climate[1], climate[2], climate[3] * (1 - 0.6F * upland)};
}

float Geography::true_upness(float upness) const {
    const float raised = upness * exaggeration_;
    return raised / std::sqrt(std::max(raised * raised + 1 - upness * upness, 1e-20F));
}

}  // namespace terrabake
