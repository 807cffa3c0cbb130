#include "viewer/tuft_share.h"

#include <algorithm>

#include "core/triangle_budget.h"

namespace terrabake::viewer {

std::vector<std::size_t> share_tufts(const LoadedTile& root, std::span<const ShownTile> tiles, std::size_t room,
                                     bool is_headset) {
    const Terrain& terrain = root.terrain;
    if (root.tile.child_count == 0) {
        std::size_t added = overlay_triangles(terrain);
        for (const Chunk& chunk : terrain.geometry.chunks)
            added += is_headset && chunk.is_base ? chunk.triangle_count : 0;
        return std::vector(tiles.size(), tufts_within(headset_triangles, terrain, added));
    }
    std::vector<std::size_t> counts;
    std::size_t total = 0;
    for (const ShownTile& tile : tiles) total += counts.emplace_back(tile.loaded->terrain.grass.instances.size());
    const std::size_t most = room / std::max<std::size_t>(terrain.grass.indices.size() / 3, 1);
    for (std::size_t& count : counts) count = total > most ? count * most / total : count;
    return counts;
}

}  // namespace terrabake::viewer
