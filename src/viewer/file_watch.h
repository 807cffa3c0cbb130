#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace terrabake::viewer {

/// Notices by polling that a file has been replaced, rewritten or removed. Ask it a few times a second.
class FileWatch {
public:
    /// Starts from the file as it is now, so make it before reading the file.
    explicit FileWatch(std::filesystem::path path);

    /// True once for each change, when the file has then stood still from one call to the next.
    bool changed();

    /// The file's date at the last change, in the file system's own units.
    std::int64_t written() const { return reported_ ? reported_->written : 0; }

    const std::filesystem::path& path() const { return path_; }

private:
    struct Stamp {
        std::int64_t written = 0;
        std::uint64_t bytes = 0;
        std::uint64_t head_hash = 0;

        bool operator==(const Stamp&) const = default;
    };

    std::optional<Stamp> stamp() const;

    std::filesystem::path path_;
    std::optional<Stamp> reported_;
    std::optional<Stamp> seen_;
};

}  // namespace terrabake::viewer
