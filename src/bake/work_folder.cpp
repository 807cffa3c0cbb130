#include "bake/work_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <system_error>

#include "bake/output_files.h"
#include "core/file_bytes.h"
#include "terrabake/error.h"

namespace terrabake {

namespace {

std::filesystem::path output_to_work_beside(const std::vector<Output>& outputs) {
    const auto world = std::ranges::find(outputs, Format::tbk, &Output::format);
    if (world != outputs.end()) return world->path;
    // A folder's name may end in a slash or a dot, and the work must not lie within it.
    const std::filesystem::path first = resolved_path(outputs.front().path);
    return first.has_filename() ? first : first.parent_path();
}

}  // namespace

WorkFolder::WorkFolder() {
    std::random_device entropy;
    std::error_code unknown;
    path_ = std::filesystem::temp_directory_path(unknown) / fmt::format("terrabake-{:08x}{:08x}", entropy(), entropy());
    make_folder(path_);
}

WorkFolder::WorkFolder(const std::vector<Output>& outputs) : can_resume_(true) {
    const std::filesystem::path output = output_to_work_beside(outputs);
    path_ = output;
    path_ += ".unfinished";
    make_folder(path_);
    lock_ = platform::File::open_to_read(path_);
    if (!lock_.try_lock_exclusive()) {
        throw Error(path_text(output) + ": another bake is writing it; wait for that one, or choose another name");
    }
    // It still keeps other bakes out, and on Windows lets files be renamed into the folder.
    lock_.lock_shared();
    std::error_code ignored;
    is_kept_ = exists(journal(), ignored);
}

WorkFolder::~WorkFolder() {
    // Only what is ours, so a folder that holds anything else stays.
    std::error_code ignored;
    remove(world(), ignored);
    if (is_kept_) return;
    remove(journal(), ignored);
    remove_unpublished(path_);
    lock_ = {};
    remove(path_, ignored);
}

}  // namespace terrabake
