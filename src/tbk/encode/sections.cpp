#include "tbk/encode/sections.h"

#include <zstd.h>

#include <limits>
#include <new>

#include "tbk/fields.h"
#include "terrabake/error.h"

namespace terrabake::tbk {
namespace {

// Coded pictures and texture blocks seldom repeat, so higher levels find next to nothing more.
constexpr int zstd_level = 1;

}  // namespace

StoredSection store_section(SectionType type, std::size_t item, Bytes content) {
    if (content.size() > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("cannot store the terrain: one part of it is past 4 GiB; bake a smaller one");
    }
    TableEntry entry{type, static_cast<std::uint32_t>(item)};
    entry.content_bytes = static_cast<std::uint32_t>(content.size());

    Bytes packed(ZSTD_compressBound(content.size()));
    const std::size_t size = ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), zstd_level);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // With room for the worst case, nothing else can fail.
    if (size < content.size()) {
        entry.compression = Compression::zstd;
        content = Bytes(packed.data(), packed.data() + size);
    }
    entry.stored_bytes = static_cast<std::uint32_t>(content.size());
    entry.checksum = checksum(content);
    return {entry, std::move(content)};
}

Bytes assemble_file(std::span<const StoredSection> sections, std::uint32_t version) {
    Header header{magic, version, static_cast<std::uint32_t>(sections.size()), header_bytes};
    ByteWriter entries;
    for (const StoredSection& section : sections) {
        transfer_table_entry(entries, section.entry);
        header.file_bytes += table_entry_bytes + section.bytes.size();
    }
    const Bytes table = entries.finish();
    header.table_checksum = checksum(table);

    ByteWriter fields;
    transfer_header(fields, header);
    const Bytes header_fields = fields.finish();

    ByteWriter file;
    file.reserve(header.file_bytes);
    file.append(header_fields);
    file(checksum(header_fields));
    file.append(table);
    for (const StoredSection& section : sections) file.append(section.bytes);
    return file.finish();
}

}  // namespace terrabake::tbk
