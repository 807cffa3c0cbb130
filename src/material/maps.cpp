#include "material/maps.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "field/resample.h"
#include "material/terraces.h"

namespace terrabake {
namespace {

constexpr int default_map_side = 1024;

// The steps from bare to covered. The layers' relief hides those of a rule, and three masks, one over the other, still
// come back within 8 of 255.
constexpr std::uint8_t ruled_levels = 12;
constexpr std::uint8_t far_ruled_levels = 6;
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

/// The field with a sample at each corner of the maps' texels.
Heightfield texel_corners(const Heightfield& field, const glm::ivec2& sides) {
    Heightfield corners = resample_copy(field, sides.x + 1, sides.y + 1);
    const float step = terrace_step(field, field.cell_width());
    if (step == 0) return corners;
    return without_terraces(corners, step, std::max(1.0, field.cell_width() / corners.cell_width()),
                            corners.cell_width());
}

}  // namespace

std::vector<tbk::Cover> find_covers(const LayerRules& rules, const glm::ivec2& sides, bool is_far,
                                    const FillRow& fill_row) {
    const int layers = static_cast<int>(rules.layer_count());
    std::vector<tbk::Cover> covers;
    for (int layer = 1; layer < layers; ++layer) {
        covers.push_back({rules.has_mask(layer) ? painted_levels
                          : is_far              ? far_ruled_levels
                                                : ruled_levels,
                          {sides.x, sides.y}});
    }
    tbb::parallel_for(0, sides.y, [&](int y) {
        std::vector<SurfacePoint> points(sides.x);
        fill_row(y, points);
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
    return covers;
}

Maps bake_maps(const Heightfield& field, const LayerRules& rules, std::optional<int> longest_side, bool drawn) {
    const glm::ivec2 sides = map_sides(field, longest_side);
    const Heightfield corners = texel_corners(field, sides);
    tbk::SurfaceEncoder surface(corners, field, horizon_reach * std::max(field.width, field.depth));

    std::optional<Heightfield> even;
    if (has_stripes(field)) even = blur(corners, stripe_sigma * field.cell_width() / corners.cell_width());
    std::vector<tbk::Cover> covers = find_covers(rules, sides, false, [&](int y, std::span<SurfacePoint> points) {
        for (int x = 0; x < sides.x; ++x) {
            points[x] = {{corners.x_of(x + 0.5), surface.height_at(x, y), corners.z_of(y + 0.5)},
                         even ? cell_upness(*even, x, y, {corners.cell_width(), corners.cell_depth()})
                              : surface.normal_at(x, y).y};
        }
    });
    return std::move(surface).finish(std::move(covers), drawn);
}

}  // namespace terrabake
