#pragma once

#include <functional>

#include "terrabake/world.h"

namespace terrabake {

/// Reads every byte of a world, with a tile for each thread in memory, and throws Error for any damage. `visit` is
/// called for each tile, by one thread at a time and in no fixed order.
void verify_world(const World& world,
                  const std::function<void(const Tile&, const Terrain&, const TbkSummary&)>& visit = {});

}  // namespace terrabake
