#include "world/dress/world_water.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "core/colour.h"
#include "core/shading_constants.h"
#include "overlay/shore.h"
#include "overlay/water_surface.h"
#include "tbk/encode/in_parallel.h"
#include "tbk/encode/pictures.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

/// As a share of the longest side: what stands for the depth of a survey that has none.
constexpr double made_up_depth = 1e-6;

/// Of the border, along the side of a tile.
constexpr int border_steps = 64;

/// A shader deepens water of unknown depth within a few texels of the shore, which would be another distance on each
/// level. This is the tone that it gives on the map of the whole world.
float shelf_tone(float shore_distance, bool has_depths) {
    const float offshore = std::clamp(-shore_distance * 8 / 7.5F, 0.0F, 1.0F);
    const ShadingConstants tuning;
    return (has_depths ? tuning.least_water_tone : tuning.unknown_water_tone) * offshore * (2 - offshore);
}

/// Wound as an outline's ring is, at y = 0.
std::vector<glm::dvec3> ring_round(const glm::dvec2& low, const glm::dvec2& high) {
    const std::array<glm::dvec2, 4> corners{low, {high.x, low.y}, high, {low.x, high.y}};
    std::vector<glm::dvec3> ring;
    for (int i = 0; i < 4 * border_steps; ++i) {
        const glm::dvec2& from = corners[i / border_steps];
        const glm::dvec2 at = from + (corners[(i / border_steps + 1) % 4] - from) *
                                         (static_cast<double>(i % border_steps) / border_steps);
        ring.emplace_back(at.x, 0, at.y);
    }
    return ring;
}

}  // namespace

WorldWater::WorldWater(Terrain& world, const WorldGrid& grid, ShapedField& overview, std::vector<float> picked,
                       const MaterialSet& set, const WorldDressOptions& options, Remarks& remarks)
    : size_(grid.size), is_full_grid_(glm::ivec2(overview.field.columns, overview.field.rows) == grid.cells + 1) {
    if (options.water.kind == WaterOptions::Kind::off) return;
    Heightfield& field = overview.field;
    const bool has_picks = !picked.empty();
    if (has_picks) field.heights.swap(picked);
    const WaterBodies bodies = search(world, overview, set, options, remarks);
    if (has_picks) {
        field.heights.swap(picked);
        level_voids(field, overview.voids, {}, {field.cell_width(), field.cell_depth()});
    }
    if (guide_.is_empty()) {
        warn_of_no_water(options.water, remarks);
        return;
    }
    deepest_ = deepest_of(bodies);
    whole_map_ = paint_water_map(bodies, size_.x, size_.y, 0);
    world.water.map = compress_texture(std::vector{whole_map_}, TextureFormat::bc5, tbk::in_parallel);
    const glm::dvec2 half = size_ / 2.0;
    world.water.share = wet_share(whole_map_, outline_of_edges({ring_round(-half, half)}), world);
    shore_ = ShoreDistance(world.water);
}

WaterBodies WorldWater::search(const Terrain& world, ShapedField& picks, const MaterialSet& set,
                               const WorldDressOptions& options, Remarks& remarks) {
    levels_voids_ = !picks.voids.empty() && options.shape.voids == Voids::fill;
    if (levels_voids_) void_shifts_ = picks.field;
    if (levels_voids_ && options.water.kind != WaterOptions::Kind::automatic) {
        ShapedField copy = picks;
        Remarks unheard;
        const WaterBodies found = find_water(copy, options.shape, {}, unheard);
        void_guide_.emplace(found, copy, is_full_grid_);
    }
    WaterBodies bodies = find_water(picks, options.shape, options.water, remarks);
    for (std::size_t i = 0; i < void_shifts_.heights.size(); ++i)
        void_shifts_.heights[i] = picks.field.heights[i] - void_shifts_.heights[i];
    if (const auto level = level_after_meshing(world, &picks.field, options.water, set, options.dress, remarks))
        bodies = flood_field(picks.field, *level);
    guide_ = WaterGuide(bodies, picks, is_full_grid_);
    return bodies;
}

void WorldWater::level_voids(Heightfield& samples, std::span<const std::uint8_t> voids, const glm::ivec2& first,
                             const glm::dvec2& spacing) const {
    const WaterGuide& guide = void_guide_ ? *void_guide_ : guide_;
    if (!levels_voids_ || voids.empty() || guide.is_empty()) return;
    tbk::in_parallel(samples.rows, [&](int row) {
        for (int column = 0; column < samples.columns; ++column) {
            if (voids[samples.index(column, row)] == 0) continue;
            const glm::dvec2 place = glm::dvec2(first + glm::ivec2(column, row)) * spacing - size_ / 2.0;
            const WaterGuide::Cell cell = guide.at(place);
            float& height = samples.at(column, row);
            if (cell.is_wet() || cell.is_void) {
                height = cell.is_deep ? std::min(height, cell.level) : cell.level;
            } else {
                height += void_shifts_.height_at(place.x, place.y);
            }
        }
    });
}

WaterBodies WorldWater::bodies_at(const TileSite& site) const {
    WaterBodies bodies{site.ground, site.ground};
    const bool refines = guide_.is_refined_by(site.texel, site.stride() > 1);
    bool has_water = false;
    for (int row = 0; row < site.ground.rows; ++row) {
        for (int column = 0; column < site.ground.columns; ++column) {
            const WaterGuide::Cell cell = guide_.at(site.place_of(glm::ivec2(column, row) - TileSite::apron));
            float& ground = bodies.ground.at(column, row);
            const bool is_wet = refines ? guide_.floods(cell, ground) : cell.is_wet();
            bodies.levels.at(column, row) = is_wet ? cell.level : NAN;
            if (is_wet && !(cell.is_deep && guide_.is_under(ground, cell.level))) ground = cell.level;
            has_water = has_water || is_wet;
        }
    }
    return has_water ? std::move(bodies) : WaterBodies{};
}

Image WorldWater::map_of(const WaterBodies& bodies, const TileSite& site) const {
    const Heightfield& grid = bodies.levels;
    const Image wide = paint_water_map(bodies, grid.width, grid.depth, deepest_, {{grid.columns - 1, grid.rows - 1}});
    const int border = TileSite::apron - site.margin;
    Image map{site.sides().x, site.sides().y};
    for (int y = 0; y < map.height; ++y) {
        for (int x = 0; x < map.width; ++x) {
            Rgba8& texel = map.pixels.emplace_back(wide.at(x + border, y + border));
            const float distance = shore_.at(site.grid.uv_of(site.place_of_map_texel(x, y)));
            // Dry texels by the shore are filtered with the wet ones. The rest cost nothing if they are left alone.
            if (texel[0] > 0) texel[1] = std::max(texel[1], to_byte(shelf_tone(distance, deepest_ > 0)));
        }
    }
    return map;
}

void WorldWater::add_triangles(const Terrain& tile, const TileSite& site, const WaterBodies& bodies,
                               Water& water) const {
    // They are made on the bodies' grid, which on the world's far edges is not centred on the tile.
    const glm::dvec2 origin = site.ground_centre();
    const glm::dvec3 shift(site.centre().x - origin.x, 0, site.centre().y - origin.y);
    std::vector<std::vector<glm::dvec3>> edges = edges_in_metres(tile.geometry);
    for (std::vector<glm::dvec3>& edge : edges) {
        for (glm::dvec3& point : edge) point += shift;
    }
    add_water_surface(bodies, outline_of_edges(edges), water);

    const IsShared is_shared = [&](const glm::dvec3& from, const glm::dvec3& to) {
        const glm::dvec2 slack = site.texel / 100.0;
        for (int axis = 0; axis < 2; ++axis) {
            for (const double side : {site.low[axis], site.high[axis]}) {
                const auto is_on = [&](const glm::dvec3& point) {
                    return std::abs(point[2 * axis] + origin[axis] - side) < slack[axis];
                };
                const bool is_inner = size_[axis] / 2 - std::abs(side) > site.grid.cell()[axis] / 2;
                if (is_inner && is_on(from) && is_on(to)) return true;
            }
        }
        return false;
    };
    const glm::dvec2 low = glm::max(site.low, -guide_.size() / 2.0);
    const glm::dvec2 high = glm::min(site.high, guide_.size() / 2.0);
    if (guide_.has_border() && low.x < high.x && low.y < high.y)
        edges.push_back(ring_round(low - origin, high - origin));
    for (const std::vector<glm::dvec3>& edge : edges) add_cut_faces(bodies, edge, water, is_shared);
    for (WaterVertex& vertex : water.vertices) {
        for (const int axis : {0, 2}) vertex.position[axis] -= static_cast<float>(shift[axis]);
    }
}

Water WorldWater::fill(const Terrain& tile, const TileSite& site) const {
    const WaterBodies bodies = guide_.is_empty() ? WaterBodies{} : bodies_at(site);
    if (bodies.levels.heights.empty()) return {};
    Image map = map_of(bodies, site);
    if (std::ranges::all_of(map.pixels, [](const Rgba8& texel) { return texel[0] == 0; })) return {};

    Water water{.deepest = deepest_ > 0 ? deepest_ : static_cast<float>(made_up_depth * std::max(size_.x, size_.y))};
    if (site.key.level == 0) {
        water.share = wet_share(whole_map_, outline_of_edges(edges_in_metres(tile.geometry)), tile);
        water.map = mipmapped_texture(std::move(map), TextureFormat::bc5);
    } else {
        const auto wet = std::ranges::count_if(map.pixels, [](const Rgba8& texel) { return texel[0] > 128; });
        water.share = static_cast<float>(wet) / static_cast<float>(map.pixels.size());
        water.map = tile_texture(std::move(map), TextureFormat::bc5, site.is_far());
    }
    if (deepest_of(bodies) > 0) add_triangles(tile, site, bodies, water);
    return water;
}

}  // namespace terrabake
