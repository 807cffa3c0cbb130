// The constants of the .tbk format. docs/format.md describes it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tbk/bytes.h"

namespace terrabake::tbk {

/// As in PNG, the first and last four bytes show up a transfer that took the file for text.
inline constexpr std::array<std::uint8_t, 8> magic{0x89, 'T', 'B', 'K', '\r', '\n', 0x1A, '\n'};
inline constexpr std::uint32_t format_version = 2;
inline constexpr std::size_t header_bytes = 40;
inline constexpr std::size_t table_entry_bytes = 28;

/// A file may decode to `free_decoded_bytes` plus `max_expansion` times its size, and never to more than the maximum.
inline constexpr std::uint64_t free_decoded_bytes = std::uint64_t{64} << 20;
inline constexpr std::uint64_t max_expansion = 256;
inline constexpr std::uint64_t max_decoded_bytes = std::uint64_t{16} << 30;

inline constexpr std::uint32_t max_texture_side = 16384;

/// Long tables are cut into sections of this many rows, which compress on separate threads.
inline constexpr std::size_t rows_per_section = 65536;

/// Four letters. section_table.h lists them.
enum class SectionType : std::uint32_t {};

constexpr SectionType section_type(std::string_view name) {
    return SectionType{static_cast<std::uint32_t>(name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24)};
}

enum class Compression : std::uint16_t { none, zstd };

/// What a reader that does not know a section's type must do. Format 1 has only the first.
enum class IfUnknown : std::uint16_t { skip, refuse };

enum class ChunkCoding : std::uint8_t { meshopt, predicted };

struct Header {
    std::array<std::uint8_t, 8> magic{};
    std::uint32_t version = 0;
    std::uint32_t section_count = 0;
    std::uint64_t file_bytes = 0;
    std::uint64_t table_checksum = 0;
};

struct TableEntry {
    SectionType type{};
    std::uint32_t item = 0;  ///< Which of the sections of its type.
    Compression compression = Compression::none;
    std::uint32_t stored_bytes = 0;
    std::uint32_t content_bytes = 0;
    std::uint64_t checksum = 0;
    IfUnknown if_unknown = IfUnknown::skip;
};

struct StoredSection {
    TableEntry entry;
    Bytes bytes;
};

/// What decoding something takes.
struct Memory {
    std::uint64_t kept = 0;
    std::uint64_t scratch = 0;  ///< Given back before the next thing is decoded.
};

/// The most that a file of this size may take to decode.
constexpr std::uint64_t decoded_bytes_allowed(std::uint64_t file_bytes) {
    return std::min(max_decoded_bytes, free_decoded_bytes + max_expansion * file_bytes);
}

std::uint64_t checksum(std::span<const std::byte> bytes);

}  // namespace terrabake::tbk
