#include "material/measures.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <optional>
#include <utility>

#include "core/geometry.h"
#include "core/ground.h"
#include "core/radix_sort.h"
#include "core/random.h"
#include "field/resample.h"
#include "material/noise.h"

namespace terrabake {
namespace {

constexpr int sample_side = 96;
constexpr int smooth_cells = 256;
constexpr double smooth_sigma = 2;  // In those cells: the width of the ridges and gullies that curvature finds.
constexpr float bed_count = 22;     // Of strata, in the terrain's height.
constexpr float noise_repeats = 1.1F;
constexpr float typical_steepest_slope = 50;

/// The arc cosine, within 0.005 degrees (Abramowitz and Stegun, 4.4.45), and the same on every processor.
float slope_degrees(float upness) {
    const float x = std::abs(upness);
    const float angle = std::sqrt(std::abs(1 - x)) * (89.99613F + x * (-12.15326F + x * (4.25484F - x * 1.07311F)));
    return 90 - std::copysign(90 - angle, upness);
}

/// Takes any number smoothly into -1 to 1, and those of deviation 1 to about an even spread.
float squash(float value) {
    return value / std::sqrt(1 + value * value);
}

/// The whole part of a place in a repeating table, and the rest. The table is moved off the negative numbers.
std::pair<int, float> split_number(float place) {
    const float positive = std::min(std::abs(place + 4096), 1e6F);
    const int whole = static_cast<int>(positive);
    return {whole, positive - static_cast<float>(whole)};
}

int longest_side(const Heightfield& field) {
    return std::max(field.columns, field.rows) - 1;
}

Heightfield smooth_surface(const Terrain& terrain, const Heightfield* field, double side) {
    // A grid much coarser than this has no detail that half as many cells would miss.
    const int cells =
        field != nullptr ? std::clamp(2 * longest_side(*field), smooth_cells / 2, smooth_cells) : smooth_cells;
    const auto samples = [&](double extent) { return std::max(2, 1 + static_cast<int>(cells * extent / side)); };
    // A kept mesh may be a single wall, with no width or no depth.
    Heightfield coarse{samples(terrain.size[0]), samples(terrain.size[2]), std::max(terrain.size[0], side * 1e-6),
                       std::max(terrain.size[2], side * 1e-6)};
    if (field != nullptr) {
        coarse.heights = field->heights_on_grid(coarse.columns, coarse.rows);
    } else {
        const Ground top(terrain.geometry);
        for (int row = 0; row < coarse.rows; ++row) {
            for (int column = 0; column < coarse.columns; ++column) {
                const std::optional<Ground::Point> point = top.at(coarse.x_of(column), coarse.z_of(row));
                coarse.heights.push_back(point ? static_cast<float>(point->height) : 0);
            }
        }
    }
    return blur(std::move(coarse), smooth_sigma * cells / smooth_cells);
}

/// Noise that is finer than both the grid and the maps would not show.
int noise_side_for(const Heightfield* field, const DressOptions& options) {
    if (field == nullptr) return tile_side;
    const auto finest = static_cast<unsigned>(std::max(longest_side(*field), options.map_size.value_or(0)));
    return std::clamp(static_cast<int>(std::bit_ceil(finest)), tile_side / 4, tile_side);
}

/// Slopes are taken over about a texel of the default maps, since a finer grid has steeper ones than the maps show.
SurfacePoint sample_field(const Heightfield& field, int point, int side) {
    const auto jittered = [&](int cell, int axis) { return (cell + double{random_unit(point, axis)}) / side - 0.5; };
    const double step = std::max({field.width / 1024, field.depth / 1024, field.cell_width(), field.cell_depth()});
    const double x = jittered(point % side, 0) * field.width;
    const double z = jittered(point / side, 1) * field.depth;
    const double along_x = (field.height_at(x + step, z) - field.height_at(x - step, z)) / (2 * step);
    const double along_z = (field.height_at(x, z + step) - field.height_at(x, z - step)) / (2 * step);
    return {{x, field.height_at(x, z), z},
            static_cast<float>(1 / std::sqrt(1 + along_x * along_x + along_z * along_z))};
}

/// The height of a level floor, which is a sea or a lack of data. A few points may lie under a sea.
std::optional<float> level_floor_of(const std::vector<SurfacePoint>& rising, float tolerance) {
    for (std::size_t first = 0; first < rising.size() / 20; ++first) {
        const float level = rising[first].position.y;
        if (rising[first + rising.size() / 8].position.y <= level + tolerance) return level;
    }
    return std::nullopt;
}

}  // namespace

SurfacePoint surface_point(const Geometry& geometry, std::size_t vertex) {
    const auto& [position, normal] = geometry.vertices[vertex];
    return {to_metres(geometry.lattice, position), decode_normal(normal).y};
}

SurfacePoint surface_point(const Heightfield& field, double x, double z) {
    return {{x, field.height_at(x, z), z}, field.normal_at(x, z).y};
}

float cell_upness(const Heightfield& field, int column, int row, const glm::dvec2& cell) {
    const float diagonal = field.at(column, row) - field.at(column + 1, row + 1);
    const float other = field.at(column, row + 1) - field.at(column + 1, row);
    const glm::vec2 slope = glm::vec2(diagonal + other, diagonal - other) / glm::vec2(2.0 * cell);
    return 1 / std::sqrt(1 + slope.x * slope.x + slope.y * slope.y);
}

TerrainMeasures::TerrainMeasures(const Terrain& terrain, const Heightfield* field, const DressOptions& options,
                                 bool for_rules)
    : geography_(terrain, options.elevations),
      shore_(terrain.water),
      side_(static_cast<float>(std::max({terrain.size[0], terrain.size[2], 1e-9}))),
      low_(0),
      height_(static_cast<float>(terrain.size[1])),
      typical_rise_(1) {
    per_size_ = 1.0 / glm::max(glm::dvec2(terrain.size[0], terrain.size[2]), side_ * 1e-6);
    if (!for_rules) return;
    const bool is_flat = !(height_ > side_ * 1e-7F);
    noise_side_ = noise_side_for(field, options);
    tbb::parallel_invoke(
        [&] {
            noise_ = is_flat ? std::vector(static_cast<std::size_t>(noise_side_) * noise_side_, glm::vec4(0))
                             : four_fractal_noises(8, noise_side_, 0.66F, options.seed);
        },
        [&] { smooth_ = smooth_surface(terrain, field, side_); }, [&] { sample_land(terrain, field); });
    if (is_flat) {
        // A flat terrain is dressed as lowland, and evenly: it has no shape for noise to follow.
        height_ = side_;
        low_ = -height_ / 10;
    }
    // Signs alternate, so that no seed gives one thick bed.
    for (std::size_t i = 0; i < beds_.size(); ++i)
        beds_[i] = random_unit(options.seed, 4, i) * (i % 2 == 0 ? 1.0F : -1.0F);
    gather_statistics();
    if (options.shared_scale) {
        level_floor_.reset();
        heights_.clear();
        upnesses_.clear();
        typical_rise_ = height_ / 200;
    }
}

void TerrainMeasures::sample_land(const Terrain& terrain, const Heightfield* field) {
    // Where nearly all is water, it looks more closely.
    const int first_side =
        field != nullptr ? std::clamp(longest_side(*field), 2 * sample_side / 3, sample_side) : sample_side;
    for (int side = first_side; side <= 4 * sample_side && land_.size() < 1000; side *= 2) {
        land_.clear();
        for (int i = 0; i < side * side; ++i) {
            const SurfacePoint point =
                field != nullptr ? sample_field(*field, i, side)
                                 : surface_point(terrain.geometry, hash_of(i) % terrain.geometry.vertices.size());
            if (shore_.at(uv_of(point.position)) >= 0) land_.push_back(point);
        }
    }
    radix_sort(land_, [](const SurfacePoint& point) { return radix_key(point.position.y); });
}

void TerrainMeasures::gather_statistics() {
    // Counting a level floor would drag every percentile down to it.
    const float tolerance = 1e-5F * height_;
    level_floor_ = level_floor_of(land_, tolerance);
    double rises = 0;
    for (const SurfacePoint& point : land_) {
        if (point.position.y <= level_floor_.value_or(land_.front().position.y) + tolerance) continue;
        heights_.push_back(point.position.y);
        upnesses_.push_back(point.upness);
        rises += std::abs(rise_at(point.position));
    }
    radix_sort(upnesses_, [](float upness) { return radix_key(-upness); });
    // On smooth land the faint creases of its facets would otherwise count as ridges and gullies.
    const float least_rise = spread(Measure::height) / 200;
    typical_rise_ = std::max(static_cast<float>(rises / std::max<double>(heights_.size(), 1)), least_rise);
}

float TerrainMeasures::rise_at(const glm::vec3& position) const {
    return position.y - smooth_.height_at(position.x, position.z);
}

glm::vec4 TerrainMeasures::noise_at(const glm::vec3& position) const {
    // Turned, so that the noise's grid and repeats do not follow the terrain's; sheared, so that it varies up a wall.
    const glm::vec3 scaled = position * (noise_repeats * static_cast<float>(noise_side_) / side_);
    const auto [x, across] = split_number(0.8F * scaled.x + 0.6F * scaled.z + 0.3F * scaled.y);
    const auto [y, down] = split_number(0.8F * scaled.z - 0.6F * scaled.x + 0.2F * scaled.y);
    const auto at = [&](int column, int row) -> const glm::vec4& {
        return noise_[(row & (noise_side_ - 1)) * noise_side_ + (column & (noise_side_ - 1))];
    };
    return glm::mix(glm::mix(at(x, y), at(x + 1, y), across), glm::mix(at(x, y + 1), at(x + 1, y + 1), across), down);
}

float TerrainMeasures::strata_at(float height, float wobble) const {
    const auto [bed, part] = split_number(bed_count * (height - low_) / height_ + 0.12F * wobble);
    return glm::mix(beds_[bed % beds_.size()], beds_[(bed + 1) % beds_.size()], part);
}

MeasuredPoints TerrainMeasures::measure(std::span<const SurfacePoint> points, bool with_geography) const {
    MeasuredPoints measured;
    MeasuredPoints::Column& slopes = measured.of(Measure::slope);
    MeasuredPoints::Column& curvatures = measured.of(Measure::curvature);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::vec4 noise = noise_at(points[i].position);
        for (int layer = 0; layer < 4; ++layer) measured.noise[layer][i] = noise[layer];
        measured.of(Measure::height)[i] = points[i].position.y;
        slopes[i] = points[i].upness;
        curvatures[i] = rise_at(points[i].position);
        measured.of(Measure::strata)[i] = strata_at(points[i].position.y, noise[0]);
    }
    const float per_rise = 0.7F / typical_rise_;
    for (std::size_t i = 0; i < points.size(); ++i) {
        slopes[i] = slope_degrees(slopes[i]);
        curvatures[i] = squash(curvatures[i] * per_rise);
        measured.of(Measure::patches)[i] = squash(measured.noise[0][i]);  // The first layer has no rule to use it.
    }
    if (with_geography) measure_geography(points, measured);
    return measured;
}

void TerrainMeasures::measure_geography(std::span<const SurfacePoint> points, MeasuredPoints& measured) const {
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::vec2 uv = uv_of(points[i].position);
        const Geography::Point place = geography_.at(uv, points[i].position.y);
        measured.of(Measure::elevation)[i] = place.elevation;
        measured.of(Measure::true_slope)[i] = slope_degrees(geography_.true_upness(points[i].upness));
        measured.of(Measure::latitude)[i] = place.latitude;
        measured.of(Measure::treeline)[i] = place.elevation - place.treeline;
        measured.of(Measure::snowline)[i] = place.elevation - place.snowline;
        measured.of(Measure::dryness)[i] = place.dryness;
        measured.of(Measure::extent)[i] = geography_.extent();
        measured.of(Measure::shore)[i] = shore_.at(uv);
    }
}

float TerrainMeasures::resolve_one(Measure measure, const Level& level) const {
    const auto value = static_cast<float>(level.value);
    if (level.unit == Level::Unit::absolute) return value;
    if (measure == Measure::elevation) {
        // A share starts at the lowest land, and not on the sea floor.
        const float lowest = heights_.empty() ? low_ : land_.front().position.y;
        const float y = level.unit == Level::Unit::share ? glm::mix(lowest, low_ + height_, value)
                                                         : resolve_one(Measure::height, level);
        return geography_.at({}, y).elevation;
    }
    if (level.unit == Level::Unit::percentile && !heights_.empty()) {
        const auto rank = static_cast<std::size_t>(level.value * static_cast<double>(heights_.size() - 1));
        if (measure == Measure::height) return heights_[rank];
        return slope_degrees(measure == Measure::slope ? upnesses_[rank] : geography_.true_upness(upnesses_[rank]));
    }
    return measure == Measure::height ? low_ + value * height_ : value * typical_steepest_slope;
}

float TerrainMeasures::resolve(Measure measure, std::span<const Level> levels) const {
    std::vector<float> values(levels.size());
    std::ranges::transform(levels, values.begin(), [&](const Level& level) { return resolve_one(measure, level); });
    std::ranges::sort(values);
    return values[values.size() / 2];
}

float TerrainMeasures::spread(Measure measure) const {
    if (const float fixed = traits_of(measure).spread; fixed > 0) return fixed;
    const float range =
        resolve_one(measure, {Level::Unit::percentile, 0.98}) - resolve_one(measure, {Level::Unit::percentile, 0.02});
    return std::max(range, measure == Measure::height ? height_ / 50 : 5);
}

}  // namespace terrabake
