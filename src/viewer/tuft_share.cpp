#include "viewer/tuft_share.h"

#include <algorithm>
#include <cmath>

#include "core/triangle_budget.h"

namespace terrabake::viewer {
namespace {

/// A tile that fades in starts at its parent's density.
std::size_t tufts_grown(const ShownTile& tile, std::span<const ShownTile> tiles) {
    const auto count_of = [](const LoadedTile& one) { return static_cast<double>(one.terrain.grass.instances.size()); };
    double share = 1;
    if (tile.fades_from) {
        double siblings = 1;
        for (const ShownTile& other : tiles)
            siblings += other.fades_from == tile.fades_from ? count_of(*other.loaded) : 0;
        share = std::lerp(std::min(count_of(*tile.fades_from) / siblings, 1.0), 1.0, tile.fade);
    }
    return static_cast<std::size_t>(share * count_of(*tile.loaded));
}

}  // namespace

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
    for (const ShownTile& tile : tiles) total += counts.emplace_back(tufts_grown(tile, tiles));
    const std::size_t most = room / std::max<std::size_t>(terrain.grass.indices.size() / 3, 1);
    for (std::size_t& count : counts) count = total > most ? count * most / total : count;
    return counts;
}

}  // namespace terrabake::viewer
