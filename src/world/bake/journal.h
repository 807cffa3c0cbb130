// The tiles that are finished so far. It is what a killed bake resumes from, and what a shard hands to `merge`.
//
// A file is a run of records, each with its length and checksum: the head, and then tiles and the ends of units. A
// unit's tiles count only once its end has been written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "tbk/world_writer.h"
#include "world/bake/measure.h"
#include "world/bake/quadtree.h"

namespace terrabake::world {

using WriteBytes = std::function<void(std::span<const std::byte>)>;

struct JournalHead {
    std::string build;        ///< Of the baker.
    std::string fingerprint;  ///< Of the inputs and the options.
    std::uint32_t shard = 1;  ///< From 1.
    std::uint32_t shards = 1;
    std::uint32_t units = 0;  ///< Of all shards. They are dealt out in turn.

    bool owns(std::size_t unit) const { return unit % shards == shard - 1; }
    bool operator==(const JournalHead&) const = default;
};

/// What one unit found of one tile's errors.
struct Finding {
    TileKey key;
    Errors errors;
};

class Journal {
public:
    struct Entry {
        Tile tile;
        std::uint64_t offset = 0;  ///< Of its record.
    };

    struct Unit {
        std::map<TileKey, Entry, KeyOrder> tiles;
        std::vector<Finding> findings;
    };

    /// To add to. It keeps the whole records of an earlier one with the same head, and otherwise starts afresh.
    Journal(const std::filesystem::path& path, const JournalHead& head);

    /// A shard's finished part, to read. Throws an Error that names it for anything else.
    explicit Journal(const std::filesystem::path& path);

    // These two may be called from many threads.
    void add_tile(std::uint32_t unit, const EncodedTile& tile);
    void finish_unit(std::uint32_t unit, std::vector<Finding> findings);

    const std::filesystem::path& path() const { return path_; }
    const JournalHead& head() const { return head_; }
    const std::map<std::uint32_t, Unit>& finished() const { return finished_; }
    bool replaced_another() const { return replaced_another_; }

    tbk::Bytes bytes_of(const Entry& entry);

    /// The finished units in order, so that a part's bytes do not depend on how it came about.
    void write_part(const WriteBytes& write);

private:
    /// Empty where there is no whole record.
    tbk::Bytes read_record(std::uint64_t offset);
    tbk::Bytes require_record(std::uint64_t offset);
    bool read_head();
    void read_units();
    void append(const tbk::Bytes& content);

    std::filesystem::path path_;
    std::fstream file_;
    std::uint64_t size_ = 0;
    std::uint64_t end_ = 0;  ///< Of the last whole record.
    JournalHead head_;
    bool replaced_another_ = false;
    std::mutex mutex_;
    std::map<std::uint32_t, Unit> started_;
    std::map<std::uint32_t, Unit> finished_;
};

}  // namespace terrabake::world
