// A lossless packing of heights for scratch files. It is made for speed, and never leaves the process.
#pragma once

#include <span>
#include <vector>

namespace terrabake {

inline constexpr int packed_tile_side = 128;

/// Of `packed_tile_side` squared heights, row by row.
std::vector<char> pack_tile(std::span<const float> heights);
void unpack_tile(std::span<const char> packed, std::span<float> heights);

}  // namespace terrabake
