// Sorts the bytes of compressed texture blocks by what they mean, which gives zstd runs of like bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// Both spans have the size of the level.
void split_blocks(TextureFormat format, std::span<const std::uint8_t> blocks, std::span<std::byte> planes);
void join_blocks(TextureFormat format, std::span<const std::byte> planes, std::span<std::uint8_t> blocks);

}  // namespace terrabake::tbk
