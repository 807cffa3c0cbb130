#include "overlay/water.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/ground.h"
#include "core/outline.h"
#include "core/units.h"
#include "material/dress.h"
#include "material/mips.h"
#include "overlay/shore.h"
#include "overlay/water_surface.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr int kept_mesh_cells = 256;

/// A kept mesh from above, with NaN where there is none of it.
Heightfield top_of_kept_mesh(const Terrain& terrain) {
    const double side = std::max(terrain.size[0], terrain.size[2]);
    const auto samples = [&](double extent) { return 2 + static_cast<int>(kept_mesh_cells * extent / side); };
    Heightfield top{samples(terrain.size[0]), samples(terrain.size[2]), terrain.size[0], terrain.size[2]};
    const Ground ground(terrain.geometry);
    constexpr double inside = 1 - 1e-4;  // Rounding may have moved the mesh's edge off the rim.
    for (int row = 0; row < top.rows; ++row) {
        for (int column = 0; column < top.columns; ++column) {
            const std::optional<Ground::Point> point = ground.at(inside * top.x_of(column), inside * top.z_of(row));
            top.heights.push_back(point ? static_cast<float>(point->height) : NAN);
        }
    }
    return top;
}

OutlineRing rectangle_ring(double width, double depth) {
    return {{-width / 2, -depth / 2}, {width / 2, -depth / 2}, {width / 2, depth / 2}, {-width / 2, depth / 2}};
}

/// Where the water meets a border, which lies at y = 0.
std::vector<glm::dvec3> inner_rim(const Heightfield& grid) {
    const OutlineRing corners = rectangle_ring(grid.width, grid.depth);
    std::vector<glm::dvec3> rim;
    constexpr int steps = 128;
    for (int i = 0; i < 4 * steps; ++i) {
        const glm::dvec2& from = corners[i / steps];
        const glm::dvec2 at = from + (corners[(i / steps + 1) % 4] - from) * (static_cast<double>(i % steps) / steps);
        rim.emplace_back(at.x, 0, at.y);
    }
    return rim;
}

Water fill_bodies(const Terrain& terrain, const WaterBodies& bodies) {
    const double width = terrain.size[0];
    const double depth = terrain.size[2];
    const std::vector<std::vector<glm::dvec3>> edges = edges_in_metres(terrain.geometry);
    // A kept mesh's edges need not bound anything.
    const Outline outline =
        terrain.mesh_kind == MeshKind::keep ? Outline{{rectangle_ring(width, depth)}} : outline_of_edges(edges);

    Water water{.deepest = deepest_of(bodies)};
    Image map = paint_water_map(bodies, width, depth, water.deepest);
    water.share = wet_share(map, outline, terrain);
    if (water.share == 0) return {};
    water.map = mipmapped_texture(std::move(map), TextureFormat::bc5);
    if (water.deepest == 0) return water;

    add_water_surface(bodies, outline, water);
    for (const std::vector<glm::dvec3>& edge : edges) add_cut_faces(bodies, edge, water);
    if (bodies.levels.width < width - bodies.levels.cell_width() / 4)
        add_cut_faces(bodies, inner_rim(bodies.levels), water);
    return water;
}

}  // namespace

float deepest_of(const WaterBodies& bodies) {
    float deepest = 0;
    for (std::size_t i = 0; i < bodies.levels.heights.size(); ++i) {
        const float depth = bodies.levels.heights[i] - bodies.ground.heights[i];
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest;
}

std::optional<double> level_after_meshing(const Terrain& terrain, const Heightfield* field, const WaterOptions& options,
                                          const MaterialSet& materials, const DressOptions& dress, Remarks& remarks) {
    using Kind = WaterOptions::Kind;
    if (options.kind == Kind::automatic && !terrain.place) {
        const std::optional<double> level = sea_level_of(materials, terrain, field, dress);
        if (!level) return std::nullopt;
        const std::string percent = format_number(100 * *level / terrain.size[1], 2) + "%";
        remarks.inferences.push_back(
            {"water", "sea", "the materials put a sea at " + percent + " of the height", "--water"});
        return level;
    }
    if (field != nullptr || options.kind == Kind::automatic) return std::nullopt;
    return options.kind == Kind::share ? options.level * terrain.size[1] : options.level;
}

WaterOptions parse_water(std::string_view text) {
    const std::string word = lower_case(text);
    if (word == "auto" || word == "true") return {};
    if (word == "off" || word == "false") return {WaterOptions::Kind::off};
    try {
        if (text.ends_with('%'))
            return {WaterOptions::Kind::share, parse_number(text.substr(0, text.size() - 1), 0, 200) / 100};
        // Zero is the same in any unit.
        return {WaterOptions::Kind::length, word == "0" ? 0 : parse_length(text)};
    } catch (const Error&) {
        throw Error(
            fmt::format("\"{}\" is not auto, off, an elevation such as 12m, or a share of the height from 0% to 200%",
                        text),
            Error::Kind::usage);
    }
}

std::size_t water_triangle_allowance(const WaterBodies& bodies, bool has_outline) {
    if (deepest_of(bodies) == 0) return 0;
    // A cut face has a triangle for each vertex of the mesh's edge under it.
    const Heightfield& levels = bodies.levels;
    std::size_t on_rim = 0;
    std::size_t in_all = 0;
    for (int row = 0; row < levels.rows; ++row) {
        for (int column = 0; column < levels.columns; ++column) {
            if (!(levels.at(column, row) > bodies.ground.at(column, row))) continue;
            ++in_all;
            on_rim += row == 0 || column == 0 || row == levels.rows - 1 || column == levels.columns - 1 ? 1 : 0;
        }
    }
    if (!has_outline) return 60 + std::min<std::size_t>(on_rim, 1500);
    const auto rim = 2 * static_cast<std::size_t>(levels.columns + levels.rows);
    return 600 + std::max(3000 * on_rim / rim, 3000 * in_all / levels.heights.size());
}

void warn_of_no_water(const WaterOptions& options, Remarks& remarks) {
    if (options.kind == WaterOptions::Kind::automatic || options.kind == WaterOptions::Kind::off) return;
    remarks.warnings.emplace_back(
        "no ground lies under the level of --water; raise it, or give a share of the height, as in --water 10%");
}

Water make_water(const Terrain& terrain, const Heightfield* field, WaterBodies bodies, const WaterOptions& options,
                 const MaterialSet& materials, const DressOptions& dress, Remarks& remarks) {
    // A kept mesh may be a single wall.
    if (options.kind == WaterOptions::Kind::off || !(terrain.size[0] > 0 && terrain.size[2] > 0)) return {};
    if (const std::optional<double> level = level_after_meshing(terrain, field, options, materials, dress, remarks)) {
        bodies = field != nullptr ? flood_field(*field, *level) : flood_field(top_of_kept_mesh(terrain), *level);
    }
    Water water = bodies.levels.heights.empty() ? Water{} : fill_bodies(terrain, bodies);
    if (water.share == 0) warn_of_no_water(options, remarks);
    return water;
}

}  // namespace terrabake
