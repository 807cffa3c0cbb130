#include "platform/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cerrno>
#include <string>

namespace terrabake::platform {
namespace {

std::error_code last_error() {
    return {errno, std::generic_category()};
}

int create_new(const std::filesystem::path& path) {
    return ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

int descriptor(std::intptr_t handle) {
    return static_cast<int>(handle);
}

}  // namespace

File File::create_unnamed(const std::filesystem::path& temporary, std::error_code& failure) {
    failure.clear();
    File file(::open(temporary.parent_path().c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666));
    if (file) return file;
    // Network and FAT file systems have no O_TMPFILE.
    file = File(create_new(temporary));
    if (file) {
        ::unlink(temporary.c_str());
    } else {
        failure = last_error();
    }
    return file;
}

std::error_code File::write(std::span<const char> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor(handle_), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return last_error();
        if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    return {};
}

std::error_code File::give_name(const std::filesystem::path& path) const {
    const std::string self = "/proc/self/fd/" + std::to_string(handle_);
    if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0) return {};
    const File copy(create_new(path));
    if (!copy) return last_error();
    off_t offset = 0;
    ssize_t sent = 0;
    do {
        sent = ::sendfile(descriptor(copy.handle_), descriptor(handle_), &offset, std::size_t{1} << 30);
    } while (sent > 0);
    // A network file system may report a full disk only now.
    return sent == 0 && ::fsync(descriptor(copy.handle_)) == 0 ? std::error_code() : last_error();
}

// NOLINTBEGIN(readability-make-member-function-const): on Windows they open the folder anew.
bool File::try_lock_exclusive() {
    // A cluster's file system may have no locks, and then nobody else holds one.
    return ::flock(descriptor(handle_), LOCK_EX | LOCK_NB) == 0 || errno == ENOSYS || errno == ENOLCK;
}

void File::lock_shared() {
    ::flock(descriptor(handle_), LOCK_SH);
}
// NOLINTEND(readability-make-member-function-const)

std::error_code check_writable(const std::filesystem::path& path) {
    return ::access(path.c_str(), W_OK) == 0 || errno == ENOENT ? std::error_code() : last_error();
}

std::error_code replace_file(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code failure;
    rename(from, to, failure);
    return failure;
}

std::filesystem::path absolute_path(const std::filesystem::path& path) {
    std::error_code ignored;
    return absolute(path, ignored);
}

std::filesystem::path real_path(const std::filesystem::path& path) {
    constexpr int most_links = 40;
    std::error_code failure;
    std::filesystem::path target = absolute_path(path);
    // weakly_canonical stops at a link whose file is not there yet.
    for (int links = 0; links < most_links && is_symlink(target, failure); ++links) {
        target = target.parent_path() / read_symlink(target, failure);
    }
    const std::filesystem::path resolved = weakly_canonical(target, failure);
    return failure ? target : resolved;
}

bool is_in_use(const std::error_code& cause) {
    return cause == std::errc::text_file_busy;
}

bool is_out_of_space(const std::error_code& cause) {
    return cause.value() == ENOSPC || cause.value() == EDQUOT;
}

}  // namespace terrabake::platform
