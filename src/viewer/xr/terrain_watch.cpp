#include "viewer/xr/terrain_watch.h"

#include <algorithm>
#include <system_error>
#include <tuple>
#include <utility>

#include "core/file_bytes.h"
#include "core/units.h"
#include "terrabake/tbk.h"

namespace terrabake::xr {
namespace {

namespace fs = std::filesystem;

/// A file that was locked, or filled in at its final length, can become readable with no change of size or date.
constexpr int polls_between_retries = 8;

std::vector<fs::path> terrains_in(const fs::path& source) {
    std::error_code failure;
    if (!fs::is_directory(source, failure)) return {source};
    std::vector<fs::path> files;
    for (fs::directory_iterator entry(source, failure), end; !failure && entry != end; entry.increment(failure)) {
        if (lower_case(path_text(entry->path().extension())) == ".tbk") files.push_back(entry->path());
    }
    return files;
}

}  // namespace

TerrainWatch::TerrainWatch(fs::path source, fs::path sample) : source_(std::move(source)), sample_(std::move(sample)) {}

void TerrainWatch::survey() {
    std::vector<fs::path> files = terrains_in(source_);
    if (!sample_.empty()) files.push_back(sample_);

    std::map<fs::path, Sighting> present;
    for (const fs::path& file : files) {
        // A file that is missing gets fixed values here, and its error when it is read.
        std::error_code ignored;
        const Sighting now{fs::last_write_time(file, ignored), fs::file_size(file, ignored), polls_};
        const auto known = sightings_.find(file);
        const bool same =
            known != sightings_.end() && known->second.written == now.written && known->second.bytes == now.bytes;
        present[file] = same ? known->second : now;
    }
    sightings_ = std::move(present);
}

std::vector<fs::path> TerrainWatch::newest_first() const {
    std::vector<fs::path> files;
    for (const auto& [file, sighting] : sightings_) files.push_back(file);
    const auto rank = [&](const fs::path& file) {
        return std::tuple(file != sample_, sightings_.at(file).arrived, sightings_.at(file).written);
    };
    std::stable_sort(files.begin(), files.end(), [&](const auto& a, const auto& b) { return rank(a) > rank(b); });
    return files;
}

TerrainNews TerrainWatch::poll() {
    ++polls_;
    survey();
    TerrainNews news;
    for (const fs::path& file : newest_first()) {
        Sighting& sighting = sightings_.at(file);
        const bool is_shown = file == shown_ && sighting.arrived == shown_arrived_;
        if (!is_shown && (!sighting.failed || polls_ - *sighting.failed >= polls_between_retries)) {
            try {
                news.terrain = read_tbk(file);
                sighting.failed.reset();
                shown_ = file;
                shown_arrived_ = sighting.arrived;
            } catch (const Error& error) {
                if (!sighting.failed) news.problems.emplace_back(error.what());
                sighting.failed = polls_;
            }
        }
        // Also while the shown file is being written again: an older one must not flash up meanwhile.
        if (file == shown_) break;
    }
    return news;
}

}  // namespace terrabake::xr
