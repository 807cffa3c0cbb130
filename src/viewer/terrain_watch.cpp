#include "viewer/terrain_watch.h"

#include <algorithm>
#include <exception>
#include <system_error>
#include <utility>

#include "core/file_bytes.h"
#include "core/units.h"

namespace terrabake::viewer {
namespace {

namespace fs = std::filesystem;

/// A file that was locked, or filled in at its final length, can become readable with no change that a watch sees.
constexpr int polls_between_retries = 8;

}  // namespace

TerrainWatch::TerrainWatch(fs::path source, fs::path sample, ReadTerrain read)
    : source_(std::move(source)), sample_(std::move(sample)), read_(std::move(read)) {
    if (!read_) read_ = [](const fs::path& file) { return World(file); };
}

std::vector<fs::path> TerrainWatch::candidates() const {
    std::error_code failure;
    if (!fs::is_directory(source_, failure)) return {source_};
    std::vector<fs::path> files;
    for (fs::directory_iterator entry(source_, failure), end; !failure && entry != end; entry.increment(failure)) {
        if (lower_case(path_text(entry->path().extension())) == ".tbk") files.push_back(entry->path());
    }
    const auto is_sample = [&](const fs::path& file) {
        return file.filename() == sample_.filename() && fs::equivalent(file, sample_, failure);
    };
    if (fs::exists(sample_, failure) && std::ranges::none_of(files, is_sample)) files.push_back(sample_);
    return files;
}

void TerrainWatch::choose(const fs::path& file) {
    if (const auto found = sightings_.find(file); found != sightings_.end()) found->second.turn = ++turn_;
}

void TerrainWatch::survey() {
    ++turn_;
    std::map<fs::path, Sighting> present;
    for (const fs::path& file : candidates()) {
        auto known = sightings_.extract(file);
        if (!known) {
            present.emplace(file, Sighting{FileWatch(file), file == sample_ ? 0 : turn_});
            continue;
        }
        Sighting& sighting = known.mapped();
        if (sighting.watch.changed()) sighting = {sighting.watch, turn_};
        present.insert(std::move(known));
    }
    sightings_ = std::move(present);
}

std::vector<fs::path> TerrainWatch::newest_first() const {
    std::vector<fs::path> files;
    for (const auto& [file, sighting] : sightings_) files.push_back(file);
    std::ranges::stable_sort(files, std::greater{}, [&](const fs::path& file) {
        const Sighting& sighting = sightings_.at(file);
        return std::pair(sighting.turn, sighting.watch.written());
    });
    return files;
}

void TerrainWatch::try_to_read(const fs::path& file, TerrainNews& news) {
    Sighting& sighting = sightings_.at(file);
    const bool failed_before = sighting.polls_until_retry > 0;
    if (failed_before && --sighting.polls_until_retry > 0) return;
    try {
        news.world = read_(file);
        news.file = shown_ = file;
        sighting.is_unread = false;
    } catch (const std::exception& error) {
        if (!failed_before) news.problems.emplace_back(error.what());
        sighting.polls_until_retry = polls_between_retries;
    }
}

TerrainNews TerrainWatch::poll() {
    survey();
    TerrainNews news;
    for (const fs::path& file : newest_first()) {
        if (file != shown_ || sightings_.at(file).is_unread) try_to_read(file, news);
        // Also while the shown file is being written again: an older one must not flash up meanwhile.
        if (file == shown_) break;
    }
    for (const auto& [file, sighting] : sightings_) {
        if (sighting.polls_until_retry == 0 || file == shown_) news.files.push_back(file);
    }
    std::ranges::stable_sort(news.files, {},
                             [](const fs::path& file) { return lower_case(path_text(file.filename())); });
    return news;
}

}  // namespace terrabake::viewer
