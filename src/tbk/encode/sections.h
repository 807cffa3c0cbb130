// The outer layer of a file: its header, table and checksums.
#pragma once

#include <cstdint>
#include <span>

#include "tbk/bytes.h"
#include "tbk/format.h"

namespace terrabake::tbk {

/// Compresses `content` where that makes it smaller.
StoredSection store_section(SectionType type, std::size_t item, Bytes content);

Bytes assemble_file(std::span<const StoredSection> sections, std::uint32_t version = format_version);

}  // namespace terrabake::tbk
