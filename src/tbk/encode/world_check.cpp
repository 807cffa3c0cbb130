#include "tbk/world_check.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <mutex>

#include "tbk/bytes.h"

namespace terrabake {

void verify_world(const World& world,
                  const std::function<void(const Tile&, const Terrain&, const TbkSummary&)>& visit) {
    std::vector<WorldLevel> found(world.levels().size());
    std::mutex mutex;
    const auto count = [&](const Tile& tile, const Terrain& terrain, const TbkSummary& summary) {
        const std::lock_guard lock(mutex);
        WorldLevel& level = found[tile.key.level];
        level = {level.tiles + 1, level.triangles + tile.triangles, level.bytes + tile.bytes,
                 std::max(level.max_error, tile.max_error)};
        if (visit) visit(tile, terrain, summary);
    };
    const std::function<void(const Tile&)> descend = [&](const Tile& parent) {
        const std::vector<Tile> children = world.children(parent);
        tbb::parallel_for(std::size_t{0}, children.size(), [&](std::size_t i) {
            TbkSummary summary;
            count(children[i], world.load(children[i], &summary), summary);
            descend(children[i]);
        });
    };
    count(world.root_tile(), world.root(), world.summary());
    descend(world.root_tile());
    tbk::require(std::equal(found.begin() + 1, found.end(), world.levels().begin() + 1),
                 "its tiles do not add up to its levels");
}

}  // namespace terrabake
