#include "tbk/block_planes.h"

#include <cstring>

namespace terrabake::tbk {

void split_blocks(TextureFormat, std::span<const std::uint8_t> blocks, std::span<std::byte> planes) {
    std::memcpy(planes.data(), blocks.data(), blocks.size());
}

void join_blocks(TextureFormat, std::span<const std::byte> planes, std::span<std::uint8_t> blocks) {
    std::memcpy(blocks.data(), planes.data(), blocks.size());
}

}  // namespace terrabake::tbk
