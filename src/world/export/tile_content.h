// The GLB of each tile of a tileset.
#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/ground.h"
#include "world/export/tile_site.h"
#include "world/export/tileset.h"

namespace terrabake {

/// From a file in LEVEL/COLUMN/ to the folder of all tiles.
inline constexpr std::string_view up_to_tiles = "../../";

/// "LEVEL/COLUMN/ROW".
std::string tile_stem(const TileKey& key);

struct WrittenTile {
    std::string name;
    TurnedBox box;
    double error = 0;  ///< In true metres, from the world's samples on the curved Earth.
};

/// Its functions may be called from many threads. All that it is given must outlive it.
class TileContent {
public:
    /// Warns of what it will leave out.
    TileContent(const World& world, const TilesetFrame& frame, bool is_compact, const TileWriter& write,
                Remarks& remarks);

    WrittenTile write_tile(const Tile& tile);

    /// A world's pins, labels and legend, if it has any.
    std::optional<WrittenTile> write_signs();

private:
    TileTolerances tolerances_of(std::uint32_t level) const;
    double skirt_depth(std::uint32_t level) const;
    void give_plants_their_meshes(Terrain& tile) const;
    TurnedBox write_file(const std::string& name, const Terrain& terrain, const glm::dvec3& middle);

    const World& world_;
    const TilesetFrame& frame_;
    bool is_compact_;
    const TileWriter& write_;
    Ground root_ground_;
    bool keeps_grass_ = true;
    std::vector<bool> keeps_species_;
    std::mutex sharing_;
    std::set<std::string> shared_;
};

}  // namespace terrabake
