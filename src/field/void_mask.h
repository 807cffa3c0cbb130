#pragma once

#include <cstdint>
#include <vector>

#include "field/lazy_field.h"

namespace terrabake {

/// On another grid from rim to rim: 1 where the field has a void, and 0 elsewhere.
LazyField void_mask(LazyField field, int columns, int rows);

/// A window of a mask, row by row.
std::vector<std::uint8_t> mask_bytes(const LazyField& mask, const Window& window);

}  // namespace terrabake
