#include "tbk/picture/block_planes.h"

#include <cstring>
#include <initializer_list>

namespace terrabake::tbk {
namespace {

// Calls `copy(place in the blocks, place in the planes, bytes)` for the endpoints and the selectors of every block.
template <class Copy>
void for_each_field(TextureFormat format, std::size_t level_bytes, Copy copy) {
    const auto with_fields = [&](std::size_t block_bytes, std::initializer_list<std::size_t> fields) {
        std::size_t offset = 0;
        std::size_t in_planes = 0;
        for (const std::size_t bytes : fields) {
            for (std::size_t block = 0; block < level_bytes; block += block_bytes, in_planes += bytes) {
                copy(block + offset, in_planes, bytes);
            }
            offset += bytes;
        }
    };
    switch (format) {
        case TextureFormat::bc1:
        case TextureFormat::bc1_srgb:
            return with_fields(8, {4, 4});
        case TextureFormat::bc3:
        case TextureFormat::bc3_srgb:
            return with_fields(16, {2, 6, 4, 4});
        case TextureFormat::bc4:
            return with_fields(8, {2, 6});
        case TextureFormat::bc5:
            return with_fields(16, {2, 6, 2, 6});
        case TextureFormat::rgba8:
            return with_fields(4, {1, 1, 1, 1});
    }
}

}  // namespace

void split_blocks(TextureFormat format, std::span<const std::uint8_t> blocks, std::span<std::byte> planes) {
    for_each_field(format, blocks.size(), [&](std::size_t in_blocks, std::size_t in_planes, std::size_t bytes) {
        std::memcpy(&planes[in_planes], &blocks[in_blocks], bytes);
    });
}

void join_blocks(TextureFormat format, std::span<const std::byte> planes, std::span<std::uint8_t> blocks) {
    for_each_field(format, blocks.size(), [&](std::size_t in_blocks, std::size_t in_planes, std::size_t bytes) {
        std::memcpy(&blocks[in_blocks], &planes[in_planes], bytes);
    });
}

}  // namespace terrabake::tbk
