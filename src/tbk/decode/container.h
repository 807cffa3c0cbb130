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

/// What the first bytes of a file say of its size, without a world's tiles.
std::uint64_t container_bytes(std::span<const std::byte> header);

/// Throws unless they are the same.
void check_length(std::uint64_t found, std::uint64_t stated);

class Container {
public:
    using Knows = bool (*)(SectionType type, std::uint32_t version);

    /// Touches only the header and the table of `file`, which must outlive this.
    Container(std::span<const std::byte> file, Knows knows);

    std::uint32_t version() const { return version_; }
    std::span<const TableEntry> table() const { return table_; }

    /// By its place in the table.
    std::span<const std::byte> stored_bytes(std::size_t place) const { return stored_[place]; }

    /// Otherwise a section is verified when it is opened.
    void verify_all();

    /// A section's content, which lasts until the next is opened. A section can be opened once.
    ByteReader open(SectionType type, std::size_t item = 0);
    bool has(SectionType type, std::size_t item = 0) const;

    /// Throws if the file has no right to this much more memory.
    void claim(Memory memory);

    /// Throws if a section of a known type was never opened.
    void finish() const;

private:
    void verify(std::size_t place) const;

    std::uint32_t version_ = 0;
    std::vector<TableEntry> table_;
    std::vector<std::span<const std::byte>> stored_;
    std::map<std::pair<SectionType, std::size_t>, std::size_t> unopened_;
    std::uint64_t file_bytes_;
    std::uint64_t claimed_bytes_ = 0;
    bool is_verified_ = false;
    Bytes content_;
};

}  // namespace terrabake::tbk
