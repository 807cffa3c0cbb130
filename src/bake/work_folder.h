#pragma once

#include <filesystem>
#include <vector>

#include "bake/formats.h"
#include "platform/file.h"

namespace terrabake {

/// NAME.unfinished beside a world's output: what a bake that is stopped leaves behind, and resumes from.
class WorkFolder {
public:
    /// Throws Error if it cannot be made, or if another bake is using it.
    explicit WorkFolder(const std::vector<Output>& outputs);

    /// Among the system's temporary files, for a bake with no output. It is never kept.
    WorkFolder();
    ~WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path journal() const { return path_ / "tiles.part"; }
    std::filesystem::path world() const { return path_ / "world.tbk"; }

    /// From now on it outlasts an error, as it does from the start if it holds earlier work.
    void keep() { is_kept_ = can_resume_; }

    /// For when the outputs are published.
    void discard() { is_kept_ = false; }

private:
    std::filesystem::path path_;
    platform::File lock_;
    bool can_resume_ = false;
    bool is_kept_ = false;
};

}  // namespace terrabake
