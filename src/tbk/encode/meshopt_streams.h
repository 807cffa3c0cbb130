// Lists of bytes in meshoptimizer's encodings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tbk/bytes.h"

namespace terrabake::tbk {

/// meshoptimizer keeps its choice of encodings in globals, and newer releases default to ones that older cannot read.
void pin_meshopt_versions();

void write_rows(ByteWriter& out, std::span<const std::byte> rows, std::size_t row_bytes);
void write_indices(ByteWriter& out, std::span<const std::uint16_t> indices);

}  // namespace terrabake::tbk
