// A world or a single terrain as 3D Tiles 1.1.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/remarks.h"
#include "terrabake/world.h"

namespace terrabake {

struct TilesetOptions {
    std::string folder = "tiles";        ///< The name of the one beside the tileset's JSON that holds all else.
    std::optional<std::uint32_t> level;  ///< The finest to write, if not the world's.
    bool is_compact = false;
    bool geoid_egm96 = false;
    double geoid_height = 0;  ///< Of sea level above the ellipsoid, unless it comes from EGM96.
};

/// Takes one file of the folder, by its name within that. Called from many threads.
using TileWriter = std::function<void(const std::string& name, std::string_view content)>;

/// Returns the tileset's JSON. It holds a tile for each thread in memory. `progress` is told the fraction done, by one
/// thread at a time.
std::string write_tileset(const World& world, const TilesetOptions& options, const TileWriter& write, Remarks& remarks,
                          const std::function<void(double)>& progress = {});

/// Whether `write_tileset` could give a file this name, and the name that it always gives.
bool is_tile_name(std::string_view name);
inline constexpr std::string_view root_tile_name = "0/0/0.glb";

}  // namespace terrabake
