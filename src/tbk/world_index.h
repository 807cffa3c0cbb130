// What follows a world's root in its file: for each further level, the index entries of its tiles and then the tiles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tbk/format.h"
#include "terrabake/world.h"

namespace terrabake::tbk {

inline constexpr SectionType world_section = section_type("WRLD");
inline constexpr std::size_t max_levels = 24;
inline constexpr std::size_t index_entry_bytes = 116;  ///< With its checksum.

struct IndexEntry {
    Tile tile;
    std::uint32_t first_child = 0;  ///< Its number. The others follow it.
    std::uint64_t offset = 0;       ///< Of the tile's bytes, from those of the first tile of its level.
};

/// The root's own section. The root's bytes are the header's business, and are stored as zero.
struct WorldHead {
    std::vector<WorldLevel> levels;
    IndexEntry root;
};

void transfer_index_entry(auto& io, auto& entry) {
    auto& tile = entry.tile;
    io(tile.key.level, tile.key.column, tile.key.row, tile.low, tile.high, tile.max_error, tile.rms_error);
    io(tile.texel_size, tile.triangles, tile.child_count, tile.bytes, entry.first_child, entry.offset);
}

void transfer_world_head(auto& io, auto& head) {
    io.records(head.levels, max_levels,
               [&](auto& level) { io(level.tiles, level.triangles, level.bytes, level.max_error); });
    transfer_index_entry(io, head.root);
}

inline TileKey parent_of(const TileKey& key) {
    return {key.level - 1, key.column / 2, key.row / 2};
}

/// The size of the file up to the end of these levels, the first of which is the root.
inline std::uint64_t end_of_levels(std::span<const WorldLevel> levels) {
    std::uint64_t end = levels.front().bytes;
    for (const WorldLevel& level : levels.subspan(1))
        end += level.tiles * std::uint64_t{index_entry_bytes} + level.bytes;
    return end;
}

/// With its checksum.
Bytes stored_entry(const IndexEntry& entry);

/// What the index says of a terrain by itself.
Tile describe_tile(const TileKey& key, const Terrain& terrain);

}  // namespace terrabake::tbk
