// Bounds-checked numbers from a file's bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "terrabake/error.h"

namespace terrabake {

using Bytes = std::span<const std::byte>;

inline std::string_view text_of(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[noreturn]] inline void refuse_cut_file() {
    throw Error("the file is cut short; save or copy it again");
}

inline Bytes part_of(Bytes bytes, std::uint64_t offset, std::uint64_t count) {
    if (offset > bytes.size() || count > bytes.size() - offset) refuse_cut_file();
    return bytes.subspan(offset, count);
}

inline std::uint32_t big_endian_at(Bytes bytes, std::uint64_t offset, int count) {
    std::uint32_t value = 0;
    for (const std::byte byte : part_of(bytes, offset, count))
        value = value << 8 | std::to_integer<std::uint32_t>(byte);
    return value;
}

inline std::uint32_t little_endian_at(Bytes bytes, std::uint64_t offset, int count) {
    std::uint32_t value = 0;
    for (int i = 0; i < count; ++i) value |= big_endian_at(bytes, offset + i, 1) << 8 * i;
    return value;
}

}  // namespace terrabake
