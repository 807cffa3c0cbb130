#include "world/dress/world_grass.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "core/colour.h"
#include "core/maths.h"
#include "material/layers.h"
#include "overlay/clearing.h"
#include "scatter/habits.h"
#include "tbk/encode/in_parallel.h"
#include "tbk/encode/pictures.h"

namespace terrabake {
namespace {

/// No level is thinned to fewer, so that a world seen whole has the grass of a flat bake. In a small world that many
/// would be much of a coarse level's bytes.
std::size_t least_tufts_on_level(const WorldGrid& grid) {
    constexpr std::size_t cells_for_tuft = 2048;
    return std::clamp<std::size_t>(static_cast<std::size_t>(grid.cells.x) * grid.cells.y / cells_for_tuft, 250,
                                   GrassOptions{}.count);
}

std::uint64_t along_z_curve(std::uint64_t column, std::uint64_t row) {
    std::uint64_t curve = 0;
    for (int bit = 0; bit < 32; ++bit) curve |= ((column >> bit & 1) | (row >> bit & 1) << 1) << 2 * bit;
    return curve;
}

}  // namespace

WorldGrass::WorldGrass(Terrain& root, const Terrain& world, const WorldGrid& grid, const Heightfield& overview,
                       const MaterialSet& set, const LayerRules& rules, const WorldDressOptions& options,
                       Remarks& remarks)
    : grid_(grid),
      densities_(grass_densities(set, rules)),
      least_upness_(static_cast<float>(maths::cos(glm::radians(options.grass.max_slope)))),
      tuft_height_(tuft_height_for(world, options.grass)) {
    const Clearing clearing(root, tuft_height_);
    const GrassSuitability suitability = [&](const glm::vec3& at, const Ground::Point&) {
        // The root's mesh is gentler than the ground that the tufts will stand on.
        if (clearing.covers(at.x, at.z) || overview.normal_at(at.x, at.z).y < least_upness_) return 0.0F;
        return grass_on_field(rules, densities_, overview, at);
    };
    const GrassAssets& assets = options.grass_assets;
    root.grass = grow_grass(root, suitability, options.grass, assets, remarks);
    root.grass_cover = make_grass_cover(root, suitability, options.grass, assets);
    if (assets.texture || options.grass.colours != GrassOptions{}.colours) match_turf_to_tufts(root);
    if (assets.mask) mask_.emplace(*assets.mask, bounds_of(root.geometry));
    cover_ = root.grass_cover;
    cover_.density = {};

    all_ = {.roots = root.grass.roots, .scale_range = root.grass.scale_range, .instances = root.grass.instances};
    root.grass.instances.resize(count_on(0));
    const glm::dvec2 finest_tile = grid.cell() * static_cast<double>(grid.tile_cells);
    const glm::ivec2 last_tile = (grid.cells - 1) / grid.tile_cells;
    for (std::uint32_t tuft = 0; tuft < all_.instances.size(); ++tuft) {
        const glm::ivec2 tile =
            glm::clamp(glm::ivec2((place_of(tuft) + grid.size / 2.0) / finest_tile), glm::ivec2(0), last_tile);
        by_tile_.emplace_back(along_z_curve(tile.x, tile.y), tuft);
    }
    std::ranges::sort(by_tile_);
}

std::size_t WorldGrass::count_on(std::uint32_t level) const {
    const std::size_t all = all_.instances.size();
    const auto stride = static_cast<std::size_t>(grid_.stride_of(level));
    return std::max(all / stride / stride, std::min(all, least_tufts_on_level(grid_)));
}

glm::dvec2 WorldGrass::place_of(std::uint32_t tuft) const {
    const std::array<std::uint16_t, 3>& steps = all_.instances[tuft].position;
    const glm::dvec2 low(all_.roots.low[0], all_.roots.low[2]);
    return low + (glm::dvec2(all_.roots.high[0], all_.roots.high[2]) - low) * glm::dvec2(steps[0], steps[2]) / 65535.0;
}

Grass WorldGrass::tufts(const Planting& planting) const {
    const TileKey& key = planting.site.key;
    const auto finest_tiles = static_cast<std::uint64_t>(planting.site.stride()) * planting.site.stride();
    const std::uint64_t first = along_z_curve(key.column, key.row) * finest_tiles;
    std::vector<std::uint32_t> held;
    for (auto entry = std::ranges::lower_bound(by_tile_, std::pair(first, std::uint32_t{0}));
         entry != by_tile_.end() && entry->first < first + finest_tiles; ++entry) {
        if (entry->second < count_on(key.level)) held.push_back(entry->second);
    }
    std::ranges::sort(held);

    Grass grass{.roots = planting.roots, .scale_range = all_.scale_range};
    for (const std::uint32_t tuft : held) {
        const std::optional<Planting::Footing> footing = planting.footing_at(place_of(tuft));
        if (!footing || planting.shore_distance(place_of(tuft)) < 0) continue;
        GrassInstance& instance = grass.instances.emplace_back(all_.instances[tuft]);
        instance.position = {footing->steps[0], root_height(grass.roots, footing->ground.height), footing->steps[1]};
        const glm::vec3& up = footing->ground.normal;
        instance.up = {static_cast<std::int16_t>(up.x * 32767), static_cast<std::int16_t>(up.z * 32767)};
    }
    return grass.instances.empty() ? Grass{} : grass;
}

GrassCover WorldGrass::cover(const Planting& planting, const LayerRules& rules) const {
    const TileSite& site = planting.site;
    if (cover_.tufts_per_square_metre == 0 || site.stride() > 1) return {};
    const Clearing clearing(planting.tile, tuft_height_);
    const glm::ivec2 sides = site.sides();
    Image density{sides.x, sides.y, std::vector<Rgba8>(static_cast<std::size_t>(sides.x) * sides.y)};
    tbk::in_parallel(sides.y, [&](int y) {
        std::vector<SurfacePoint> points(sides.x);
        std::vector<float> shares(sides.x);
        for (int x = 0; x < sides.x; ++x) points[x] = site.surface_at_map_texel(x, y);
        rules.blend(densities_, points, shares);
        for (int x = 0; x < sides.x; ++x) {
            const glm::dvec2 place = site.place_of_map_texel(x, y);
            const glm::dvec2 within = place - site.centre();
            if (points[x].upness < least_upness_ || planting.shore_distance(place) < least_shore_distance ||
                clearing.covers(within.x, within.y)) {
                continue;
            }
            density.at(x, y)[0] = to_byte(shares[x] * (mask_ ? mask_->at(points[x].position) : 1));
        }
    });
    if (std::ranges::all_of(density.pixels, [](const Rgba8& texel) { return texel[0] == 0; })) return {};
    GrassCover cover = cover_;
    cover.density = coarse_tile_texture(std::move(density));
    return cover;
}

}  // namespace terrabake
