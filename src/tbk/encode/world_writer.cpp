#include "tbk/world_writer.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/weights.h"
#include "tbk/section_table.h"
#include "tbk/world_index.h"
#include "tbk/writer.h"

namespace terrabake {
namespace tbk {
namespace {

void leave_to_the_root(Terrain& tile) {
    for (std::size_t number = 0; number < layer_count(tile); ++number) {
        Layer& layer = layer_at(tile, number);
        layer.colour = layer.normal = layer.roughness_texture = {};
    }
    tile.place.reset();
    tile.grass.vertices.clear();
    tile.grass.indices.clear();
    tile.grass.texture = {};
    for (Species& species : tile.scatter) {
        species.levels.clear();
        species.textures.clear();
    }
}

/// Level by level, and along a Z curve within each, so that a family lies together.
std::pair<std::uint32_t, std::uint64_t> place_in_file(const TileKey& key) {
    std::uint64_t curve = 0;
    for (std::size_t bit = 0; bit < max_levels; ++bit) {
        curve |= std::uint64_t{(key.column >> bit & 1) | (key.row >> bit & 1) << 1} << 2 * bit;
    }
    return {key.level, curve};
}

/// `index` is in the file's order.
void link_families(std::vector<IndexEntry>& index) {
    if (index.empty() || index.front().tile.key != TileKey{}) refuse_to_store("the world has no root");
    for (std::size_t number = index.size(); number-- > 1;) {
        const Tile& child = index[number].tile;
        if (child.key.level >= max_levels) refuse_to_store("the world has more than 24 levels");
        const TileKey wanted = parent_of(child.key);
        const auto parent = std::ranges::lower_bound(
            index, place_in_file(wanted), {}, [](const IndexEntry& entry) { return place_in_file(entry.tile.key); });
        if (parent == index.end() || parent->tile.key != wanted || child.key == index[number - 1].tile.key) {
            refuse_to_store("a tile has no parent, or comes twice");
        }
        parent->first_child = static_cast<std::uint32_t>(number);
        ++parent->tile.child_count;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            parent->tile.low[axis] = std::min(parent->tile.low[axis], child.low[axis]);
            parent->tile.high[axis] = std::max(parent->tile.high[axis], child.high[axis]);
        }
    }
}

std::vector<WorldLevel> lay_out_levels(std::vector<IndexEntry>& index) {
    std::vector<WorldLevel> levels(index.back().tile.key.level + 1);
    for (IndexEntry& entry : index) {
        WorldLevel& level = levels[entry.tile.key.level];
        entry.offset = level.bytes;
        level = {level.tiles + 1, level.triangles + entry.tile.triangles, level.bytes + entry.tile.bytes,
                 std::max(level.max_error, entry.tile.max_error)};
    }
    return levels;
}

/// The root's sections as they are, but for its errors, which are known only now; and the head, if there are tiles.
Bytes finished_root(std::span<const std::byte> bytes, const WorldHead& head) {
    Container container(bytes, is_known);
    std::vector<StoredSection> sections;
    for (std::size_t place = 0; place < container.table().size(); ++place) {
        const std::span<const std::byte> stored = container.stored_bytes(place);
        sections.push_back({container.table()[place], {stored.begin(), stored.end()}});
    }
    const auto needed_section = [](SectionType type, ByteWriter& out) {
        StoredSection section = store_section(type, 0, out.finish());
        section.entry.if_unknown = IfUnknown::refuse;
        return section;
    };
    const SectionType description = sections.front().entry.type;
    Terrain described;
    DescriptionPart::load(container, description, described);
    described.max_error = head.root.tile.max_error;
    described.rms_error = head.root.tile.rms_error;
    ByteWriter new_description;
    DescriptionPart::transfer(new_description, std::as_const(described));
    sections.front() = needed_section(description, new_description);
    if (head.levels.size() > 1) {
        ByteWriter out;
        transfer_world_head(out, head);
        sections.push_back(needed_section(world_section, out));
    }
    return assemble_file(sections);
}

}  // namespace
}  // namespace tbk

EncodedTile encode_tile(const TileKey& key, Terrain terrain) {
    terrain.tile.level = key.level;
    if (key.level > 0) tbk::leave_to_the_root(terrain);
    EncodedTile encoded{tbk::describe_tile(key, terrain), {}};
    terrain.max_error = terrain.rms_error = 0;
    encoded.bytes = encode_tbk(terrain);
    encoded.tile.bytes = static_cast<std::uint32_t>(encoded.bytes.size());
    return encoded;
}

std::vector<WorldLevel> write_world(std::span<const Tile> tiles, const std::function<tbk::Bytes(std::size_t)>& bytes_of,
                                    const std::function<void(std::span<const std::byte>)>& write) {
    using namespace tbk;
    std::vector<std::size_t> order(tiles.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t given) { return place_in_file(tiles[given].key); });
    std::vector<IndexEntry> index;
    for (const std::size_t given : order) index.emplace_back(IndexEntry{tiles[given]}).tile.child_count = 0;
    link_families(index);
    index.front().tile.bytes = 0;
    std::vector<WorldLevel> levels = lay_out_levels(index);

    const Bytes root = finished_root(bytes_of(order.front()), {levels, index.front()});
    write(root);
    levels.front().bytes = root.size();
    std::size_t first = 1;
    for (const WorldLevel& level : std::span(levels).subspan(1)) {
        for (const IndexEntry& entry : std::span(index).subspan(first, level.tiles)) write(stored_entry(entry));
        for (const std::size_t given : std::span(order).subspan(first, level.tiles)) {
            const Bytes bytes = bytes_of(given);
            if (bytes.size() != tiles[given].bytes) refuse_to_store("a tile has changed its size");
            write(bytes);
        }
        first += level.tiles;
    }
    return levels;
}

}  // namespace terrabake
