#include "terrabake/world.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <string>
#include <utility>

#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "core/weights.h"
#include "tbk/decode/container.h"
#include "tbk/decode/reader.h"
#include "tbk/rules.h"

namespace terrabake {
namespace tbk {
namespace {

bool is_sound(const Tile& tile) {
    return all(tile.low, is_moderate) && all(tile.high, is_moderate) && tile.child_count <= 4 &&
           all(std::array{tile.max_error, tile.rms_error, tile.texel_size}, is_amount);
}

bool lies_within(const Tile& inner, const Tile& outer) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!(outer.low[axis] <= inner.low[axis] && inner.low[axis] <= inner.high[axis] &&
              inner.high[axis] <= outer.high[axis])) {
            return false;
        }
    }
    return true;
}

/// Renderers rely on this as they do on the rules of one terrain.
void check_against_root(const Terrain& tile, const Terrain& root) {
    require(layer_count(tile) == layer_count(root) && tile.layers.size() == root.layers.size() &&
                tile.scatter.size() <= root.scatter.size(),
            "its layers or species are not the root's");
    require(!root.grass.indices.empty() || (tile.grass.instances.empty() && tile.grass_cover.density.levels.empty()),
            "it has grass, and the root has no tuft");
}

}  // namespace
}  // namespace tbk

struct World::Parts {
    std::string name;
    std::optional<OpenFile> file;
    Terrain root;
    TbkSummary summary;
    tbk::WorldHead head;
    mutable std::atomic<std::uint64_t> bytes_read = 0;

    void stand_alone() {
        head.root.tile = tbk::describe_tile({}, root);
        head.root.tile.bytes = static_cast<std::uint32_t>(summary.total_bytes);
        head.levels = {{1, head.root.tile.triangles, summary.total_bytes, root.max_error}};
    }

    tbk::Bytes read(std::uint64_t offset, std::size_t count) const {
        tbk::require(offset <= file->size() && count <= file->size() - offset, "it is cut short");
        bytes_read += count;
        return file->read(offset, count);
    }

    std::uint64_t start_of_level(std::uint32_t level) const {
        return tbk::end_of_levels(std::span(head.levels).first(level));
    }

    tbk::IndexEntry entry_of(std::uint32_t level, std::uint32_t number) const {
        using namespace tbk;
        if (level == 0) return head.root;
        require(level < head.levels.size(), "the index leads past the last level");
        std::uint64_t place = number;
        for (std::uint32_t above = 0; above < level; ++above) place -= head.levels[above].tiles;
        require(place < head.levels[level].tiles, "the index leads to a tile that is not on its level");

        const Bytes bytes = read(start_of_level(level) + place * index_entry_bytes, index_entry_bytes);
        ByteReader in(bytes);
        IndexEntry entry;
        transfer_index_entry(in, entry);
        require(in.next<std::uint64_t>() == checksum(std::span(bytes).first(index_entry_bytes - sizeof(std::uint64_t))),
                "the checksum of an index entry is wrong");
        const std::uint64_t room = head.levels[level].bytes;
        require(is_sound(entry.tile) && entry.tile.key.level == level && entry.offset <= room &&
                    entry.tile.bytes <= room - entry.offset,
                "an index entry is out of range");
        entry.tile.number = number;
        return entry;
    }

    auto naming(const Tile& tile, auto work) const {
        return naming_file(name, [&] {
            return naming_file(fmt::format("tile {}/{}/{}", tile.key.level, tile.key.column, tile.key.row), work);
        });
    }
};

World::World(const std::filesystem::path& path) {
    auto parts = std::make_shared<Parts>();
    parts->name = path_text(path);
    const OpenFile& file = parts->file.emplace(path);
    naming_file(parts->name, [&] {
        tbk::Head head = tbk::read_head(file);
        // A world that is cut short still shows what has arrived.
        if (!head.world || file.size() > head.summary.total_bytes) {
            tbk::check_length(file.size(), head.summary.total_bytes);
        }
        parts->root = std::move(head.terrain);
        parts->summary = head.summary;
        if (!head.world) {
            parts->file.reset();
            return parts->stand_alone();
        }
        parts->head = std::move(*head.world);
        const Tile& top = parts->head.root.tile;
        tbk::require(
            tbk::is_sound(top) && top.key == TileKey{} && tbk::lies_within(tbk::describe_tile({}, parts->root), top),
            "the root's index entry is out of range");
    });
    parts->bytes_read = parts->head.levels.front().bytes;
    parts_ = std::move(parts);
}

World::World(Terrain terrain) {
    auto parts = std::make_shared<Parts>();
    parts->root = std::move(terrain);
    parts->stand_alone();
    parts_ = std::move(parts);
}

const Terrain& World::root() const {
    return parts_->root;
}

const Tile& World::root_tile() const {
    return parts_->head.root.tile;
}

const std::vector<WorldLevel>& World::levels() const {
    return parts_->head.levels;
}

const TbkSummary& World::summary() const {
    return parts_->summary;
}

std::uint64_t World::bytes_read() const {
    return parts_->bytes_read;
}

std::vector<Tile> World::children(const Tile& tile) const {
    return parts_->naming(tile, [&] {
        const tbk::IndexEntry parent = parts_->entry_of(tile.key.level, tile.number);
        std::vector<Tile> children;
        for (std::uint32_t i = 0; i < parent.tile.child_count; ++i) {
            const Tile child = parts_->entry_of(tile.key.level + 1, parent.first_child + i).tile;
            tbk::require(tbk::parent_of(child.key) == parent.tile.key && tbk::lies_within(child, parent.tile) &&
                             std::ranges::count(children, child.key, &Tile::key) == 0,
                         "the index gives it a child that is not its own");
            children.push_back(child);
        }
        return children;
    });
}

Terrain World::load(const Tile& tile, TbkSummary* summary) const {
    if (tile.key.level == 0) {
        if (summary != nullptr) *summary = parts_->summary;
        return parts_->root;
    }
    return parts_->naming(tile, [&] {
        const std::uint32_t level = tile.key.level;
        const tbk::IndexEntry entry = parts_->entry_of(level, tile.number);
        const std::uint64_t first =
            parts_->start_of_level(level) + levels()[level].tiles * std::uint64_t{tbk::index_entry_bytes};
        Terrain terrain = decode_tbk(parts_->read(first + entry.offset, entry.tile.bytes), summary);
        const Tile found = tbk::describe_tile(entry.tile.key, terrain);
        tbk::require(terrain.tile.level == level && found.triangles == entry.tile.triangles &&
                         tbk::lies_within(found, entry.tile),
                     "it is not the tile that the index describes");
        tbk::check_against_root(terrain, parts_->root);
        terrain.max_error = entry.tile.max_error;
        terrain.rms_error = entry.tile.rms_error;
        return terrain;
    });
}

}  // namespace terrabake
