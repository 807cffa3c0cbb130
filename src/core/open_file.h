#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "platform/file.h"

namespace terrabake {

/// A file that is read in parts, from many threads. It stays the same file even if another takes its name.
class OpenFile {
public:
    /// One that is missing, unreadable, empty or a folder is an Error that names it.
    explicit OpenFile(const std::filesystem::path& path);

    std::uint64_t size() const { return size_; }

    /// The range must lie within `size`. The Error names the file.
    std::vector<std::byte> read(std::uint64_t offset, std::size_t count) const;

private:
    std::filesystem::path path_;
    std::uint64_t size_ = 0;
    platform::File file_;
};

}  // namespace terrabake
