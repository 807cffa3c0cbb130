#include "world/view/tile_loader.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/geometry.h"
#include "core/plinth.h"
#include "field/sun_shadow.h"
#include "terrabake/error.h"
#include "world/view/skirts.h"

namespace terrabake {
namespace {

constexpr std::size_t spare_terrain_count = 16;
constexpr std::size_t kept_relief_count = 96;

template <class Value>
std::optional<Value> take_recent(std::deque<std::pair<TileKey, Value>>& recent, const TileKey& key) {
    const auto found = std::ranges::find(recent, key, &std::pair<TileKey, Value>::first);
    if (found == recent.end()) return std::nullopt;
    std::optional<Value> value = std::move(found->second);
    recent.erase(found);
    return value;
}

template <class Value>
void keep_recent(std::deque<std::pair<TileKey, Value>>& recent, const TileKey& key, Value value, std::size_t most) {
    recent.emplace_back(key, std::move(value));
    if (recent.size() > most) recent.pop_front();
}

/// The furthest that a tuft or a plant reaches from its root, with room to sway and to grow where others are thinned.
double furthest_plant_reach(const Terrain& root) {
    float reach = 0;
    const auto include = [&](const auto& vertices, float scale) {
        for (const auto& vertex : vertices) {
            reach = std::max(reach, scale * glm::length(glm::make_vec3(vertex.position.data())));
        }
    };
    include(root.grass.vertices, std::ranges::max(root.grass.scale_range));
    for (const Species& species : root.scatter) {
        for (const SpeciesPart& part : species.levels.front()) {
            include(part.vertices, std::ranges::max(species.scale_range));
        }
    }
    return 1.7 * reach;
}

/// Routes come first, and neither take light nor turn to the eye.
std::size_t end_of_routes(const Markings& markings) {
    const auto found = std::ranges::find_if(markings.indices, [&](std::uint32_t index) {
        const MarkingVertex& vertex = markings.vertices[index];
        return vertex.normal != std::array<float, 3>{} || vertex.offset != std::array<float, 2>{};
    });
    return static_cast<std::size_t>(found - markings.indices.begin()) / 3 * 3;
}

std::vector<VertexMorph> morphs_from(const LoadedTile& parent, const LoadedTile& tile) {
    const Geometry& geometry = tile.terrain.geometry;
    const glm::dvec3 shift = tile.origin() - parent.origin();
    std::vector<VertexMorph> morphs;
    morphs.reserve(geometry.vertices.size());
    for (const Vertex& vertex : geometry.vertices) {
        // A little inwards, so that rounding cannot put a point of the rim outside the parent.
        const glm::dvec3 own = to_metres(geometry.lattice, vertex.position);
        const glm::dvec3 at = own * (1 - 1e-7) + shift;
        const std::optional<Ground::Point> under = parent.ground->at(at.x, at.z);
        morphs.push_back(under ? VertexMorph{static_cast<float>(under->height - own.y), encode_normal(under->normal)}
                               : VertexMorph{0, vertex.normal});
    }
    for (const Chunk& chunk : geometry.chunks) {
        for (std::uint32_t i = chunk.first_vertex; i < chunk.first_vertex + chunk.vertex_count && chunk.is_base; ++i) {
            // A wall's top follows the ground, which is within the parent's error of it. Its foot stays.
            const bool is_top = std::abs(morphs[i].rise) <= parent.tile.max_error + tile.tile.max_error;
            morphs[i] = {is_top ? morphs[i].rise : 0, geometry.vertices[i].normal};
        }
    }
    return morphs;
}

std::size_t memory_of(const LoadedTile& tile) {
    const Terrain& terrain = tile.terrain;
    std::size_t bytes = 0;
    const auto add = [&](const auto&... lists) { ((bytes += lists.size() * sizeof(lists[0])), ...); };
    add(terrain.geometry.vertices, terrain.geometry.strips, terrain.vertex_weights, terrain.upper_vertex_weights,
        terrain.grass.instances, terrain.water.vertices, terrain.water.indices, terrain.markings.vertices,
        terrain.markings.indices, tile.morphs, tile.shadow.picture.pixels, tile.shadow.distant.values);
    for (const Species& species : terrain.scatter) {
        add(species.instances);
        for (const std::vector<std::uint8_t>& level : species.cover.growth.density.levels) add(level);
    }
    const Maps& maps = terrain.maps;
    for (const Texture* texture :
         {&maps.normal, &maps.occlusion, &maps.weights, &maps.exact_weights, &maps.upper_weights, &terrain.water.map,
          &terrain.drape, &terrain.grass_cover.density, &terrain.markings.shapes}) {
        for (const std::vector<std::uint8_t>& level : texture->levels) add(level);
    }
    constexpr std::size_t index_bytes_per_triangle = 64;  // For heights and rays.
    return sizeof(LoadedTile) + 2 * bytes + index_bytes_per_triangle * tile.triangles;
}

}  // namespace

TileLoader::TileLoader(World world, Staging staging)
    : world_(std::move(world)),
      staging_(std::move(staging)),
      floor_(floor_height(world_.root())),
      plant_reach_(furthest_plant_reach(world_.root())) {
    const auto root = std::make_shared<LoadedTile>();
    root->tile = world_.root_tile();
    root->terrain = world_.root();
    const bool has_tiles = root->tile.child_count > 0;
    if (staging_.plinth) add_plinth(root->terrain);
    root->first_skirt = root->terrain.geometry.chunks.size();
    root->first_landmark = has_tiles ? end_of_routes(root->terrain.markings) : 0;
    if (const std::optional<glm::vec3>& sun = staging_.towards_sun) {
        root->shadow.picture = sun_shadow(root->terrain, *sun);
        if (has_tiles) root->shadow.distant = distant_horizon(relief_of(world_.root(), world_.root(), {}, *sun), *sun);
    }
    finish(*root);
    root_ = root;
    prepare(*root);
}

std::shared_ptr<LoadedTile> TileLoader::load(const Tile& tile, const LoadedTile& parent) {
    auto loaded = std::make_shared<LoadedTile>();
    loaded->tile = tile;
    Terrain& terrain = loaded->terrain = read(tile);
    if (staging_.towards_sun) {
        const auto neighbour = [&](const glm::ivec2& step) {
            return relief_at({tile.key.level, tile.key.column + step.x, tile.key.row + step.y});
        };
        loaded->shadow = tile_shadow(world_.root(), *relief_at(tile.key, &terrain), neighbour, parent.shadow.distant,
                                     *staging_.towards_sun, tile.child_count == 0);
    }
    const std::vector<Rim> rims = rims_of_tile(terrain, *root_->ground);
    if (staging_.plinth && needs_plinth(world_.root())) add_plinth_walls(terrain, rims, floor_);
    loaded->first_skirt = terrain.geometry.chunks.size();
    add_skirts(terrain, rims, 0);
    loaded->first_landmark = end_of_routes(terrain.markings);
    if (staging_.morphs) loaded->morphs = morphs_from(parent, *loaded);
    finish(*loaded);
    return loaded;
}

void TileLoader::prepare(LoadedTile& tile) const {
    if (staging_.prepare) tile.prepared = staging_.prepare(*root_, tile);
}

void TileLoader::finish(LoadedTile& tile) const {
    const Terrain& terrain = tile.terrain;
    tile.ground.emplace(terrain.geometry);
    if (staging_.rays) tile.rays.emplace(terrain);
    const Bounds bounds = bounds_of(terrain.geometry);
    tile.low =
        glm::min(glm::make_vec3(tile.tile.low.data()), tile.origin() + glm::dvec3(glm::make_vec3(bounds.low.data())));
    tile.low -= plant_reach_;
    tile.high = glm::make_vec3(tile.tile.high.data()) + plant_reach_;
    tile.triangles = triangle_count(terrain.geometry) + (terrain.water.indices.size() + tile.first_landmark) / 3;
    tile.bytes = memory_of(tile);
    try {
        if (tile.tile.child_count > 0) tile.children = world_.children(tile.tile);
    } catch (const Error& error) {
        tile.problem = error.what();
    }
}

Terrain TileLoader::read(const Tile& tile) {
    std::unique_lock lock(recent_mutex_);
    std::optional<Terrain> spare = take_recent(spare_terrains_, tile.key);
    lock.unlock();
    return spare ? std::move(*spare) : world_.load(tile);
}

std::optional<Tile> TileLoader::find(const TileKey& key) const {
    Tile tile = world_.root_tile();
    for (std::uint32_t level = 1; level <= key.level; ++level) {
        const std::vector<Tile> children = world_.children(tile);
        const TileKey wanted{level, key.column >> (key.level - level), key.row >> (key.level - level)};
        const auto found = std::ranges::find(children, wanted, &Tile::key);
        if (found == children.end()) return std::nullopt;
        tile = *found;
    }
    return tile;
}

std::shared_ptr<const TileRelief> TileLoader::relief_at(const TileKey& key, const Terrain* known) {
    std::unique_lock lock(recent_mutex_);
    std::shared_ptr<const TileRelief> relief = take_recent(reliefs_, key).value_or(nullptr);
    std::optional<Terrain> spare;
    if (!relief) {
        lock.unlock();
        try {
            const std::optional<Tile> tile = known ? std::nullopt : find(key);
            if (tile) spare = world_.load(*tile);
        } catch (const Error&) {
            return nullptr;  // It casts no shadow, and is reported if it is ever wanted itself.
        }
        if (!known && !spare) return nullptr;
        relief =
            std::make_shared<TileRelief>(relief_of(world_.root(), known ? *known : *spare, key, *staging_.towards_sun));
        lock.lock();
    }
    if (spare) keep_recent(spare_terrains_, key, std::move(*spare), spare_terrain_count);
    keep_recent(reliefs_, key, relief, kept_relief_count);
    return relief;
}

}  // namespace terrabake
