// Output that appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <ostream>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "terrabake/error.h"

namespace terrabake {

class OutputFolder;
struct FolderKind;

/// Files that take their places together. Until `publish` they have no name in any folder, so that neither an error
/// nor a kill leaves anything behind or harms an earlier output.
class OutputFiles {
public:
    /// Make it before the long work: it throws Error for a path that cannot be written, is given twice, or is one of
    /// `inputs` under any name.
    OutputFiles(const std::vector<std::filesystem::path>& paths, std::vector<std::filesystem::path> inputs);
    ~OutputFiles();
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;

    /// One more path, under the same rules.
    void add(const std::filesystem::path& path);

    /// A folder, as output_folder.h describes. No other output may lie in it.
    void add_folder(const std::filesystem::path& path, const FolderKind& kind);
    OutputFolder& folder(const std::filesystem::path& path) const;

    /// Gives up `path` for others, whose names only the work could tell.
    void replace(const std::filesystem::path& path, const std::vector<std::filesystem::path>& others);

    /// Gives one of the paths its content, once, and returns its length.
    std::uint64_t write(const std::filesystem::path& path, const std::function<void(std::ostream&)>& produce);
    std::uint64_t write(const std::filesystem::path& path, std::string_view content);

    /// Of what was written, as in digest.h.
    std::string digest(const std::filesystem::path& path) const;

    /// Replaces all of the paths, or throws Error and replaces none. Holds `interrupts` shared meanwhile, if given.
    void publish(std::shared_mutex* interrupts = nullptr);

private:
    struct Pending;
    const Pending& pending_at(const std::filesystem::path& path) const;

    std::vector<std::filesystem::path> inputs_;
    std::vector<Pending> files_;
    std::vector<std::unique_ptr<OutputFolder>> folders_;
};

Error write_error(const std::filesystem::path& path, const std::error_code& cause);

/// A hidden name beside `target` that no other file has.
std::filesystem::path temporary_name(const std::filesystem::path& target);

/// The absolute path that writing to `path` would reach, through every link.
std::filesystem::path resolved_path(const std::filesystem::path& path);

/// Makes a folder and those above it, where they are missing. An empty path is the current folder.
void make_folder(const std::filesystem::path& folder);

/// Removes what a process left in `folder` if it was killed within `publish`. No other may be publishing there.
void remove_unpublished(const std::filesystem::path& folder);

}  // namespace terrabake
