// Lists of bytes in meshoptimizer's encodings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tbk/bytes.h"

namespace terrabake::tbk {

void write_rows(ByteWriter& out, std::span<const std::byte> rows, std::size_t row_bytes);
void write_indices(ByteWriter& out, std::span<const std::uint16_t> indices);

}  // namespace terrabake::tbk
