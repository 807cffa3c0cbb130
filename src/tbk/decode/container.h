// The outer layer of a file: its header, table and checksums.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "tbk/bytes.h"
#include "tbk/format.h"

namespace terrabake::tbk {

class Container {
public:
    /// Verifies every byte of `file`, which must outlive this.
    explicit Container(std::span<const std::byte> file);

    std::span<const TableEntry> table() const { return table_; }

    /// A section's content, which lasts until the next is opened. A section can be opened once.
    ByteReader open(SectionType type, std::size_t item = 0);
    bool has(SectionType type, std::size_t item = 0) const;

    /// Throws if the file has no right to this much more memory.
    void claim(std::uint64_t bytes);

    /// Throws if a section of a known type was never opened.
    void finish() const;

private:
    struct Section {
        TableEntry entry;
        std::span<const std::byte> stored;
    };

    std::vector<TableEntry> table_;
    std::map<std::pair<SectionType, std::size_t>, Section> unopened_;
    std::uint64_t file_bytes_;
    std::uint64_t claimed_bytes_ = 0;
    Bytes content_;
};

}  // namespace terrabake::tbk
