// Where a file's bytes go, and how much memory it may ask for.
#pragma once

#include <cstdint>
#include <span>

#include "tbk/format.h"
#include "terrabake/tbk.h"

namespace terrabake::tbk {

/// Each section counts with its table entry.
TbkSummary summarise(std::span<const TableEntry> table);

/// The most that a file of this size may decode to.
std::uint64_t decoded_bytes_allowed(std::uint64_t file_bytes);

}  // namespace terrabake::tbk
