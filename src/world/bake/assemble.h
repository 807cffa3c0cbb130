// From the journals of all shards to the world's file.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "terrabake/world.h"
#include "world/bake/journal.h"

namespace terrabake::world {

/// Throws an Error that names the cause unless there is one part from each shard of one bake.
void check_parts(const std::deque<Journal>& parts);

struct Assembled {
    Terrain root;
    TbkSummary summary;  ///< As a `World`'s.
    std::vector<WorldLevel> levels;
    std::vector<Tile> tiles;
};

/// The same bytes however the units were shared out.
Assembled assemble(std::deque<Journal>& parts, const WriteBytes& write,
                   const std::function<void(double fraction)>& progress);

}  // namespace terrabake::world
