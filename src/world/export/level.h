// One level of a world as an ordinary terrain, which every export then takes as it is.
#pragma once

#include <cstdint>
#include <functional>

#include "core/remarks.h"
#include "terrabake/world.h"

namespace terrabake {

/// Of a level that is held whole.
inline constexpr std::uint64_t most_level_triangles = 50'000'000;

enum class LevelContent {
    mesh,  ///< With the water, which an STL may need.
    all,
};

/// The finest that other programs open with ease. It warns if there are finer ones.
std::uint32_t default_level(const World& world, Remarks& remarks);

/// Throws a usage Error if the world has no such level.
void check_level(const World& world, std::uint32_t level);

/// One welded mesh with no skirts, with its pictures stitched and all its plants. What does not fit one terrain is
/// reduced with a warning, but for too many triangles, which throws Error before any tile is read. `progress` is told
/// the fraction done, by one thread at a time.
Terrain level_terrain(const World& world, std::uint32_t level, LevelContent content, Remarks& remarks,
                      const std::function<void(double)>& progress = {});

}  // namespace terrabake
