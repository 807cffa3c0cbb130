#include "material/maps.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "core/random.h"
#include "field/resample.h"
#include "tbk/encode/surface.h"

namespace terrabake {
namespace {

constexpr int default_map_side = 1024;

/// How far the occlusion map seeks the horizon, as a share of the longest side.
constexpr double horizon_reach = 0.08;

// The steps from bare to covered. The layers' relief hides those of a rule, and three masks, one over the other, still
// come back within 8 of 255.
constexpr std::uint8_t ruled_levels = 12;
constexpr std::uint8_t painted_levels = 63;

glm::ivec2 map_sides(const Heightfield& field, std::optional<int> longest_side) {
    const int samples = std::max(field.columns, field.rows);
    const int longest = longest_side.value_or(std::min(samples, default_map_side));
    const auto side = [&](int along) {
        return static_cast<int>((std::int64_t{along} * longest + 4 * std::int64_t{samples} - 1) /
                                (4 * std::int64_t{samples})) *
               4;
    };
    return {side(field.columns), side(field.rows)};
}

/// The step between the field's heights if they came from few levels, such as 8 bits, and otherwise zero.
float terrace_step(const Heightfield& field) {
    std::vector<float> rises;
    for (int probe = 0; probe < 4096; ++probe) {
        const auto column = static_cast<int>(hash_of(probe, 0) % (field.columns - 1));
        const auto row = static_cast<int>(hash_of(probe, 1) % (field.rows - 1));
        const float rise = std::abs(field.at(column + probe % 2, row + 1 - probe % 2) - field.at(column, row));
        if (rise > 0) rises.push_back(rise);
    }
    if (rises.empty()) return 0;
    const float step = std::ranges::min(rises);
    const auto is_whole = [step](float rise) { return std::abs(rise / step - std::round(rise / step)) < 0.05F; };
    if (!std::ranges::all_of(rises, is_whole)) return 0;
    // A few tall steps were made on purpose, and those lower than a hundredth of a cell do not show.
    const auto [lowest, highest] = std::ranges::minmax(field.heights);
    return highest - lowest > 30 * step && step > 0.01 * field.cell_width() ? step : 0;
}

/// Rounded heights would draw contour lines in the maps. This finds a smooth surface that rounds to the same heights.
/// Unlike `deterrace` it works after resampling, so its cost does not grow with the grid.
Heightfield without_terraces(const Heightfield& field, float step, double source_cells) {
    Heightfield smooth = field;
    for (const double sigma : {6.0, 2.5, 1.2}) {
        smooth = blur(std::move(smooth), sigma * source_cells);
        for (std::size_t i = 0; i < field.heights.size(); ++i) {
            smooth.heights[i] = std::clamp(smooth.heights[i], field.heights[i] - step / 2, field.heights[i] + step / 2);
        }
    }
    // Where the clamp held, the steps are back. The taller they are beside a cell's width, the more they are softened.
    return blur(std::move(smooth), std::min(0.9, 0.4 + step / (field.cell_width() * source_cells)) * source_cells);
}

/// The field with a sample at each corner of the maps' texels.
Heightfield texel_corners(const Heightfield& field, const glm::ivec2& sides) {
    Heightfield corners = resample_copy(field, sides.x + 1, sides.y + 1);
    const float step = terrace_step(field);
    if (step == 0) return corners;
    return without_terraces(corners, step, std::max(1.0, field.cell_width() / corners.cell_width()));
}

}  // namespace

Maps bake_maps(const Heightfield& field, const LayerRules& rules, std::optional<int> longest_side) {
    const glm::ivec2 sides = map_sides(field, longest_side);
    const Heightfield corners = texel_corners(field, sides);
    tbk::SurfaceEncoder surface(corners, field, horizon_reach * std::max(field.width, field.depth));

    const int layers = static_cast<int>(rules.layer_count());
    std::vector<tbk::Cover> covers;
    for (int layer = 1; layer < layers; ++layer) {
        covers.push_back({rules.has_mask(layer) ? painted_levels : ruled_levels, {sides.x, sides.y}});
    }
    tbb::parallel_for(0, sides.y, [&](int y) {
        std::vector<SurfacePoint> points(sides.x);
        for (int x = 0; x < sides.x; ++x) {
            points[x] = {{corners.x_of(x + 0.5), surface.height_at(x, y), corners.z_of(y + 0.5)},
                         surface.normal_at(x, y).y};
        }
        std::vector<glm::vec4> four(sides.x);
        for (int layer = 1; layer < layers; ++layer) {
            if (layer == 1) rules.find_covers(points, four);
            if (layer == max_layers) rules.find_upper_covers(points, four);
            tbk::Cover& cover = covers[layer - 1];
            std::ranges::transform(
                four, cover.levels.row(y), [&, full = static_cast<float>(cover.full)](const glm::vec4& found) {
                    return static_cast<std::uint8_t>((static_cast<int>(2 * full * found[layer % 4]) + 1) / 2);
                });
        }
    });
    return std::move(surface).finish(std::move(covers));
}

}  // namespace terrabake
