// The order of the plain fields in the container and the geometry. `io` is a ByteReader, or a ByteWriter with a const
// value.
#pragma once

#include <cstdint>
#include <limits>

#include "tbk/format.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

void transfer_header(auto& io, auto& header) {
    io(header.magic, header.version, header.section_count, header.file_bytes, header.table_checksum);
}

void transfer_table_entry(auto& io, auto& entry) {
    io(entry.type, entry.item, entry.compression, entry.if_unknown, entry.stored_bytes, entry.content_bytes,
       entry.checksum);
}

/// Chunks follow one another in the vertex and index buffers, so their offsets are not stored.
void transfer_chunk_list(auto& io, auto& geometry) {
    io(geometry.lattice.origin, geometry.lattice.step);
    io.records(geometry.chunks, std::numeric_limits<std::uint32_t>::max(), [&](auto& chunk) {
        io(chunk.vertex_count, chunk.index_count, chunk.triangle_count, chunk.is_base, chunk.bounds);
    });
}

inline constexpr SectionType chunk_list_section = section_type("GEOM");
inline constexpr SectionType chunk_section = section_type("CHNK");
inline constexpr SectionType normals_section = section_type("NORM");

/// A vertex whose normal is not the one that its faces give.
struct NormalOverride {
    std::uint32_t vertex = 0;
    std::array<std::int16_t, 2> normal{};
};

/// What the reader needs besides the faces to give every vertex its normal.
struct NormalHints {
    std::vector<std::uint8_t> gaps;    ///< How many vertices lie between each listed one and the one before.
    std::vector<std::uint8_t> groups;  ///< For `share_normals`. Zero lists a vertex only to bridge a long gap.
    std::vector<NormalOverride> overrides;
};

void transfer_normal_hints(auto& io, auto& hints) {
    io.list(hints.gaps);
    io.list(hints.groups);
    io.list(hints.overrides);
}

}  // namespace terrabake::tbk
