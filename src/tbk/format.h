// The constants of the .tbk format. docs/format.md describes it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace terrabake::tbk {

/// As in PNG, the first and last four bytes show up a transfer that took the file for text.
inline constexpr std::array<std::uint8_t, 8> magic{0x89, 'T', 'B', 'K', '\r', '\n', 0x1A, '\n'};
inline constexpr std::uint32_t format_version = 1;
inline constexpr std::size_t header_bytes = 40;
inline constexpr std::size_t table_entry_bytes = 28;

/// A file may decode to `free_decoded_bytes` plus `max_expansion` times its size, and never to more than the maximum.
inline constexpr std::uint64_t free_decoded_bytes = std::uint64_t{64} << 20;
inline constexpr std::uint64_t max_expansion = 256;
inline constexpr std::uint64_t max_decoded_bytes = std::uint64_t{16} << 30;

inline constexpr std::uint32_t max_texture_side = 16384;

/// Long tables are cut into sections of this many rows, which compress on separate threads.
inline constexpr std::size_t rows_per_section = 65536;

constexpr std::uint32_t four_letters(std::string_view name) {
    return static_cast<std::uint32_t>(name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24);
}

enum class SectionType : std::uint32_t {
    description = four_letters("INFO"),
    chunk_list = four_letters("GEOM"),
    chunk = four_letters("CHNK"),
    normals = four_letters("NORM"),
    vertex_weights = four_letters("WGHT"),
    map = four_letters("MAPS"),
    layer_colour = four_letters("LCOL"),
    layer_normal = four_letters("LNRM"),
    tuft = four_letters("TUFT"),
    tuft_texture = four_letters("TTEX"),
    grass_instances = four_letters("GRAS"),
    padding = four_letters("FILL"),
};

enum class Compression : std::uint32_t { none, zstd };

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
};

std::uint64_t checksum(std::span<const std::byte> bytes);

}  // namespace terrabake::tbk
