// The part of File that the .tbk reader needs.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "platform/file.h"

namespace terrabake::platform {

File::~File() {
    if (*this) ::close(static_cast<int>(handle_));
}

File File::open_to_read(const std::filesystem::path& path, std::error_code* failure) {
    File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file && failure != nullptr) *failure = {errno, std::generic_category()};
    return file;
}

std::uint64_t File::size() const {
    struct stat status {};
    return ::fstat(static_cast<int>(handle_), &status) == 0 ? static_cast<std::uint64_t>(status.st_size) : 0;
}

std::optional<std::size_t> File::read_at(std::uint64_t offset, std::span<char> bytes) const {
    const ssize_t count = ::pread(static_cast<int>(handle_), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) return std::nullopt;
    return static_cast<std::size_t>(count);
}

}  // namespace terrabake::platform
