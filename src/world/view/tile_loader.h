// Reads a world's tiles, and derives what the file leaves out: skirts, the plinth, shadows and morphs.
#pragma once

#include <deque>
#include <functional>
#include <glm/vec3.hpp>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "terrabake/world.h"
#include "world/view/loaded_tile.h"

namespace terrabake {

struct Staging {
    std::optional<glm::vec3> towards_sun;  ///< None for no shadows.
    bool plinth = true;
    bool morphs = true;  ///< A still picture needs none.
    bool rays = false;   ///< Whether it will be pointed at.

    /// Makes `LoadedTile::prepared`, on the thread that loads. The root is the first, and is given as both.
    std::function<std::shared_ptr<void>(const LoadedTile& root, const LoadedTile& tile)> prepare;
};

class TileLoader {
public:
    /// Loads the root, and reads no other tile.
    TileLoader(World world, Staging staging);

    const World& world() const { return world_; }
    const std::shared_ptr<const LoadedTile>& root() const { return root_; }

    /// Throws Error for a damaged tile. It is not yet prepared. Many threads may call these two.
    std::shared_ptr<LoadedTile> load(const Tile& tile, const LoadedTile& parent);
    void prepare(LoadedTile& tile) const;

private:
    /// The few that were used last. A tile's shadow needs its neighbours, which are mostly wanted next themselves.
    template <class Value>
    using Recent = std::deque<std::pair<TileKey, Value>>;

    Terrain read(const Tile& tile);
    std::shared_ptr<const TileRelief> relief_at(const TileKey& key, const Terrain* known = nullptr);
    std::optional<Tile> find(const TileKey& key) const;
    void finish(LoadedTile& tile) const;

    World world_;
    Staging staging_;
    float floor_ = 0;
    double plant_reach_ = 0;
    std::shared_ptr<const LoadedTile> root_;

    std::mutex recent_mutex_;
    Recent<Terrain> spare_terrains_;
    Recent<std::shared_ptr<const TileRelief>> reliefs_;
};

}  // namespace terrabake
