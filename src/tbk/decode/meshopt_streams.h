// Lists of bytes in meshoptimizer's encodings. The caller knows how many elements they hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "tbk/bytes.h"

namespace terrabake::tbk {

void read_rows(ByteReader& in, std::span<std::byte> rows, std::size_t row_bytes);
void read_indices(ByteReader& in, std::span<std::uint16_t> indices);

}  // namespace terrabake::tbk
