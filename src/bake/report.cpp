#include "bake/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "core/geometry.h"
#include "core/units.h"
#include "core/weights.h"
#include "write/weld.h"

namespace terrabake {
namespace {

std::uint64_t count_distinct_points(const Terrain& terrain) {
    // A full grid has millions, which are slow to weld and need no counting.
    if (terrain.mesh_kind == MeshKind::grid && std::ranges::none_of(terrain.geometry.chunks, &Chunk::is_base)) {
        return std::uint64_t{terrain.grid[0]} * terrain.grid[1];
    }
    return weld_vertices(terrain.geometry, WeldBy::position).vertex_of.size();
}

}  // namespace

Figures measure_terrain(const Terrain& terrain, const TbkSummary& file) {
    const Geometry& geometry = terrain.geometry;
    Figures figures{
        .file = file,
        .mesh = terrain.mesh_kind,
        .size = terrain.size,
        .grid = terrain.grid,
        .vertices = count_distinct_points(terrain),
        .stored_vertices = geometry.vertices.size(),
        .triangles = triangle_count(geometry),
        .strip_indices = geometry.strips.size(),
        .chunks = geometry.chunks.size(),
        .height_step = terrain.height_step,
        .max_error = terrain.max_error,
        .rms_error = terrain.rms_error,
        .error_is_estimate = terrain.error_is_estimate,
        .maps = {terrain.maps.normal.width, terrain.maps.normal.height},
        .grass_instances = terrain.grass.instances.size(),
        .grass_triangles = terrain.grass.instances.size() * (terrain.grass.indices.size() / 3),
        .place = terrain.place,
        .water_share = terrain.water.share,
        .water_triangles = terrain.water.indices.size() / 3,
        .drape = {terrain.drape.width, terrain.drape.height},
        .contour_spacing = terrain.contours.spacing,
        .marking_triangles = terrain.markings.indices.size() / 3,
        .look = terrain.look,
    };
    if (figures.place) figures.place->coordinates.clear();
    for (std::size_t i = 0; i < layer_count(terrain); ++i) figures.layers.push_back(layer_at(terrain, i).name);
    for (const Species& species : terrain.scatter) figures.scatter.push_back({species.name, species.instances.size()});
    figures.levels = {{1, figures.triangles, file.total_bytes, terrain.max_error}};
    return figures;
}

Figures measure_world(const World& world) {
    std::vector<Tile> tiles{world.root_tile()};
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        std::ranges::copy(world.children(tiles[i]), std::back_inserter(tiles));
    }
    return measure_world_parts(world.root(), world.summary(), world.levels(), tiles);
}

Figures measure_world_parts(const Terrain& root, const TbkSummary& file, const std::vector<WorldLevel>& levels,
                            std::span<const Tile> tiles) {
    Figures figures = measure_terrain(root, file);
    if (levels.size() == 1) return figures;
    figures.levels = levels;
    figures.max_error = levels.back().max_error;

    // In the order of their places, so that the sum does not depend on that of `tiles`.
    std::map<std::pair<std::uint32_t, std::uint32_t>, const Tile*> finest;
    for (const Tile& tile : tiles) {
        if (tile.key.level + 1 == levels.size()) finest[{tile.key.row, tile.key.column}] = &tile;
    }
    double squares = 0;
    double whole_area = 0;
    for (const auto& [place, tile] : finest) {
        const double area = (tile->high[0] - tile->low[0]) * (tile->high[2] - tile->low[2]);
        squares += area * tile->rms_error * tile->rms_error;
        whole_area += area;
    }
    figures.rms_error = whole_area > 0 ? std::sqrt(squares / whole_area) : 0;
    return figures;
}

std::uint64_t Figures::tiles() const {
    std::uint64_t count = 0;
    for (const WorldLevel& level : levels) count += level.tiles;
    return count;
}

std::string_view name_of(MeshKind kind) {
    return kind == MeshKind::adaptive ? "adaptive" : kind == MeshKind::grid ? "grid" : "keep";
}

std::string format_scale(double scale) {
    if (scale < 1) return format_number(1 / scale, 3) + ":1";
    const bool is_counted = scale >= 100 && scale < 1e18;
    return "1:" +
           (is_counted ? format_count(static_cast<std::uint64_t>(std::llround(scale))) : format_number(scale, 3));
}

std::string format_exaggeration(double exaggeration) {
    const std::string factor = format_number(exaggeration, 3);
    if (factor == "1") return "true to scale";
    return fmt::format("{} {} times", exaggeration > 1 ? "raised" : "flattened to", factor);
}

}  // namespace terrabake
