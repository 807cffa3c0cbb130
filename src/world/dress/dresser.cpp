#include "world/dress/dresser.h"

#include <utility>

#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "core/weights.h"
#include "material/layers.h"
#include "material/terraces.h"
#include "world/dress/world_drape.h"
#include "world/dress/world_grass.h"
#include "world/dress/world_maps.h"
#include "world/dress/world_routes.h"
#include "world/dress/world_species.h"
#include "world/dress/world_water.h"

namespace terrabake {
namespace {

/// What a tile has of the root's layers.
void copy_bare_layers(const Terrain& root, Terrain& tile) {
    tile.layers = root.layers;
    tile.upper_layers = root.upper_layers;
    for (std::size_t number = 0; number < layer_count(tile); ++number) {
        Layer& layer = layer_at(tile, number);
        layer.colour = layer.normal = layer.roughness_texture = {};
    }
    tile.base_colour = root.base_colour;
    tile.turf_colour = root.turf_colour;
    tile.look = root.look;
    tile.contours = root.contours;
}

}  // namespace

class WorldDresser::Parts {
public:
    Parts(const Terrain& world, ShapedField& overview, const MaterialSet& set, WorldDressOptions options,
          Remarks& remarks)
        : options_(std::move(options)),
          set_(set),
          overview_(overview.field),
          world_{.size = world.size, .place = world.place, .contours = world.contours, .look = world.look},
          grid_{{world.size[0], world.size[2]},
                glm::ivec2(world.grid[0], world.grid[1]) - 1,
                options_.tile_cells,
                options_.levels},
          terrace_(find_terrace()),
          water_(world_, grid_, overview, std::exchange(options_.picked_heights, {}), set, options_, remarks),
          rules_(set,
                 TerrainMeasures(world_, &overview_, options_.dress, varies_by_place(set) || !set.species.empty())),
          species_(world_, grid_, overview_, set, rules_, options_.dress.seed, remarks),
          routes_(options_.overlays, world_, grid_) {
        if (options_.drape) {
            naming_file(path_text(*options_.drape),
                        [&] { drape_.emplace(*options_.drape, grid_, overview.frame, remarks); });
        }
        if (options_.dress.maps) maps_.emplace(grid_, overview_, rules_, terrace_);
    }

    void level_voids(Heightfield& samples, std::span<const std::uint8_t> voids, const glm::ivec2& first) const {
        water_.level_voids(samples, voids, first, grid_.cell());
    }

    void dress_root(Terrain& root, Remarks& remarks) {
        const LevelWindow window = root_window(grid_, overview_);
        const TileSite site(grid_, {}, window);
        root.place = world_.place;
        root.look = world_.look;
        root.contours = world_.contours;
        fit_layers(root, set_, rules_);
        cover_ground(root, site);
        remark_on_rules(root, set_, maps_ ? maps_->rules_of(0) : rules_, options_.dress, remarks);
        root.markings = make_markings(options_.overlays, root, remarks, grid_.levels > 1 ? &overview_ : nullptr);
        root.scatter = species_.place(Planting(root, site));
        if (options_.grass.count > 0) grass_.emplace(root, world_, grid_, overview_, set_, rules_, options_, remarks);
        copy_bare_layers(root, bare_);
    }

    void dress(Terrain& tile, const TileKey& key, const LevelWindow& window) const {
        const TileSite site(grid_, key, window);
        tile.tile = {key.level, tile.tile.centre, site.margins()};
        copy_bare_layers(bare_, tile);
        cover_ground(tile, site);
        tile.markings = routes_.draw(tile, site);
        if (!grass_ && species_.is_empty()) return;
        const Planting planting(tile, site);
        tile.scatter = species_.place(planting);
        if (!grass_) return;
        tile.grass = grass_->tufts(planting);
        tile.grass_cover = grass_->cover(planting, maps_ ? maps_->rules_of(key.level) : rules_);
    }

private:
    /// Filtering has blended the overview's levels, but not those of its picks.
    float find_terrace() const {
        if (options_.picked_heights.empty()) return terrace_step(overview_, grid_.cell().x);
        return terrace_step({overview_.columns, overview_.rows, 1, 1, options_.picked_heights}, grid_.cell().x);
    }

    void cover_ground(Terrain& tile, const TileSite& site) const {
        tile.water = water_.fill(tile, site);
        if (maps_) {
            tile.maps = maps_->bake(site);
        } else {
            weigh_vertices(tile, rules_);
        }
        if (drape_) tile.drape = drape_->texture(site);
    }

    WorldDressOptions options_;
    const MaterialSet& set_;
    const Heightfield& overview_;
    Terrain world_;  ///< With no geometry, and with the water map that a flat bake would have.
    WorldGrid grid_;
    float terrace_;
    WorldWater water_;
    LayerRules rules_;
    WorldSpecies species_;
    WorldRoutes routes_;
    std::optional<WorldDrape> drape_;
    std::optional<WorldMaps> maps_;
    std::optional<WorldGrass> grass_;
    Terrain bare_;  ///< What every tile takes from the root.
};

WorldDresser::WorldDresser(const Terrain& world, ShapedField& overview, const MaterialSet& set,
                           WorldDressOptions options, Remarks& remarks)
    : parts_(std::make_unique<Parts>(world, overview, set, std::move(options), remarks)) {}

WorldDresser::~WorldDresser() = default;

int WorldDresser::apron(int stride) {
    return WorldMaps::apron(stride);
}

void WorldDresser::dress_root(Terrain& root, Remarks& remarks) {
    parts_->dress_root(root, remarks);
}

void WorldDresser::level_voids(Heightfield& samples, std::span<const std::uint8_t> voids, int left, int top) const {
    parts_->level_voids(samples, voids, {left, top});
}

void WorldDresser::dress(Terrain& tile, const TileKey& key, const LevelWindow& window) const {
    parts_->dress(tile, key, window);
}

}  // namespace terrabake
