#pragma once

#include <cstddef>
#include <cstdint>

namespace terrabake {

/// Undoes PNG's row filters in place. Each row is `row_bytes` long, its filter byte included, and a pixel is 1, 2, 3,
/// 4, 6 or 8 bytes. Throws Error for an unknown filter.
void unfilter_png(std::uint8_t* rows, std::size_t row_bytes, std::size_t row_count, int pixel_bytes);

}  // namespace terrabake
