#include "viewer/xr/terrains.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/file_bytes.h"
#include "terrabake/error.h"

namespace terrabake::xr {
namespace {

viewer::TerrainWatch checked_watch(const std::filesystem::path& source, viewer::TerrainWatch watch) {
    if (std::error_code failure; !std::filesystem::exists(source, failure)) {
        throw Error(fmt::format("{}: there is no such file or folder; check the name", path_text(source)));
    }
    if (watch.candidates().empty()) {
        throw Error(fmt::format("{}: the folder holds no .tbk file; name one, or bake one into it", path_text(source)));
    }
    return watch;
}

}  // namespace

Terrains::Terrains(const std::filesystem::path& source, const std::filesystem::path& sample, Log log,
                   const viewer::ReadTerrain& read)
    : log_(std::move(log)), feed_(checked_watch(source, viewer::TerrainWatch(source, sample, read))) {}

void Terrains::advance() {
    std::optional<viewer::TerrainNews> news = feed_.advance();
    if (!news) return;
    for (const std::string& problem : news->problems) log_(problem);
    files_ = std::move(news->files);
    if (news->world) {
        current_ = std::make_shared<const World>(std::move(*news->world));
        current_file_ = news->file;
    }
    if (!feed_.is_choosing()) chosen_file_ = current_file_;
}

void Terrains::step(int direction) {
    if (files_.empty()) return;
    chosen_file_ = files_[(index() + (direction < 0 ? count() - 1 : 1)) % count()];
    feed_.choose(chosen_file_);
}

std::string Terrains::current_name() const {
    return path_text(current_file_.filename());
}

std::string Terrains::name() const {
    return path_text(chosen_file_.stem());
}

std::size_t Terrains::index() const {
    const auto found = std::ranges::find(files_, chosen_file_);
    return found == files_.end() ? 0 : found - files_.begin();
}

}  // namespace terrabake::xr
