#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace terrabake {

/// A path as UTF-8 with forward slashes, so that messages and reports are the same on every system.
std::string path_text(const std::filesystem::path& path);

/// A whole file. One that is missing, unreadable, empty, a folder or longer than `limit` is an Error that names it.
std::vector<std::byte> read_file_bytes(const std::filesystem::path& path, std::uint64_t limit);

}  // namespace terrabake
