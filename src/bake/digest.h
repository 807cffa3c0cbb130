#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "platform/file.h"

namespace terrabake {

/// A file's 128-bit XXH3 in hexadecimal, or "" if it cannot be read.
std::string digest_of(const platform::File& file);
std::string digest_of(const std::filesystem::path& path);

/// What a file of this content would give.
std::string digest_of_bytes(std::string_view content);

/// The same on every machine and in every version.
std::uint64_t stable_hash(std::string_view text);

}  // namespace terrabake
