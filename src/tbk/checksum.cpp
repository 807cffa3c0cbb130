#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include "tbk/format.h"

namespace terrabake::tbk {

std::uint64_t checksum(std::span<const std::byte> bytes) {
    return XXH64(bytes.data(), bytes.size(), 0);
}

}  // namespace terrabake::tbk
