// The entries of a zip, a tar or a gzipped file, one after another.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace terrabake {

/// Each call throws Error for damage, and for an archive past the limits as soon as that shows.
class ArchiveReader {
public:
    virtual ~ArchiveReader() = default;

    /// Moves to the next regular file, and gives its name as stored. Nothing at the end.
    virtual std::optional<std::string> next() = 0;

    /// The count of that file's bytes that were read, which is zero at its end.
    virtual std::size_t read(std::span<char> bytes) = 0;
};

std::unique_ptr<ArchiveReader> open_zip(const std::filesystem::path& path);

/// Gzipped or not.
std::unique_ptr<ArchiveReader> open_tar(const std::filesystem::path& path);

/// One entry, with no name.
std::unique_ptr<ArchiveReader> open_gzip(const std::filesystem::path& path);

}  // namespace terrabake
