#include "core/open_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

#include "core/file_bytes.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

Error unreadable_file(const std::filesystem::path& path, const std::error_code& cause) {
    return Error(fmt::format("{}: cannot read it: {}; check the path", path_text(path), cause.message()));
}

}  // namespace

OpenFile::OpenFile(const std::filesystem::path& path) : path_(path) {
    std::error_code failure;
    size_ = std::filesystem::file_size(path, failure);
    if (failure) throw unreadable_file(path, failure);
    if (size_ == 0) throw Error(fmt::format("{}: the file is empty; save or copy it again", path_text(path)));
    stream_.open(path, std::ios::binary);
    if (!stream_) throw unreadable_file(path, {errno, std::generic_category()});
}

std::vector<std::byte> OpenFile::read(std::uint64_t offset, std::size_t count) const {
    std::vector<std::byte> bytes(count);
    const std::lock_guard lock(mutex_);
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(offset));
    if (!stream_.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(count))) {
        throw unreadable_file(path_, std::make_error_code(std::errc::io_error));
    }
    return bytes;
}

}  // namespace terrabake
