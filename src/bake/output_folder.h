// A folder that appears whole or not at all. OutputFiles makes it and publishes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platform/file.h"

namespace terrabake {

struct FolderKind {
    std::string_view name;  ///< For messages, such as "bundle".
    /// The files that an earlier run wrote in a folder, by their names within it. None if it is no such folder.
    std::set<std::string> (*earlier_files)(const std::filesystem::path& folder);
};

/// Until it is published, all its content is in one file that has no name. It replaces only an empty folder or an
/// earlier one of its kind, and keeps whatever else has been put into that, such as an engine's own files.
class OutputFolder {
public:
    /// Throws Error for any other folder, and for one that cannot be replaced or whose earlier files hold an input.
    OutputFolder(std::filesystem::path path, const FolderKind& kind, const std::vector<std::filesystem::path>& inputs);

    /// From any thread, and once for each name. A name has `/` between its parts, and cannot lead out of the folder.
    void write(const std::string& name, std::string_view content);

    const std::filesystem::path& path() const { return path_; }
    /// Whether a resolved path is the folder's or lies in it.
    bool holds(const std::filesystem::path& resolved) const;

    std::uint64_t bytes() const { return bytes_; }
    /// What `digest_of_folder` will give once it is published.
    std::string digest() const;

    // The steps of OutputFiles::publish.
    void prepare();
    void place();
    void roll_back();
    void remove_temporaries() const;

private:
    struct Entry {
        std::string name;
        std::string digest;
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
    };

    std::set<std::string> replaceable_files() const;
    void unpack(const Entry& entry) const;
    bool is_superseded(const std::filesystem::path& name, const std::set<std::string>& earlier) const;
    void carry_over(const std::set<std::string>& earlier);

    std::filesystem::path path_;
    std::filesystem::path target_;
    FolderKind kind_;
    platform::File spool_;
    std::mutex writing_;
    std::vector<Entry> entries_;
    std::uint64_t bytes_ = 0;

    std::filesystem::path staged_;
    std::vector<std::filesystem::path> set_aside_;
    std::set<std::filesystem::path> carried_over_;
    bool is_placed_ = false;
};

/// Of the names and content of the files that an earlier run wrote there, or "" if it is no such folder.
std::string digest_of_folder(const std::filesystem::path& folder, const FolderKind& kind);

}  // namespace terrabake
