#include "viewer/file_watch.h"

#include <array>
#include <fstream>
#include <functional>
#include <string_view>
#include <utility>

namespace terrabake::viewer {

FileWatch::FileWatch(std::filesystem::path path) : path_(std::move(path)), reported_(stamp()), seen_(reported_) {}

bool FileWatch::changed() {
    const std::optional<Stamp> before = std::exchange(seen_, stamp());
    if (seen_ != before || seen_ == reported_) return false;
    reported_ = seen_;
    return true;
}

std::optional<FileWatch::Stamp> FileWatch::stamp() const {
    std::error_code failure;
    const auto written = std::filesystem::last_write_time(path_, failure);
    if (failure) return std::nullopt;
    const std::uint64_t bytes = std::filesystem::file_size(path_, failure);
    if (failure) return std::nullopt;

    // Some file systems and C libraries count whole seconds. The head of a .tbk holds the checksums of all the rest.
    std::array<char, 1024> head{};
    std::ifstream(path_, std::ios::binary).read(head.data(), head.size());
    return Stamp{written.time_since_epoch().count(), bytes, std::hash<std::string_view>{}({head.data(), head.size()})};
}

}  // namespace terrabake::viewer
