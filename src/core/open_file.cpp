#include "core/open_file.h"

#include <fmt/format.h>

#include <optional>
#include <span>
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
    // This refuses a folder, and a pipe, on which opening would wait.
    size_ = std::filesystem::file_size(path, failure);
    if (!failure) file_ = platform::File::open_to_read(path, &failure);
    if (failure) throw unreadable_file(path, failure);
    size_ = file_.size();  // Another file may have just taken the name.
    if (size_ == 0) throw Error(fmt::format("{}: the file is empty; save or copy it again", path_text(path)));
}

std::vector<std::byte> OpenFile::read(std::uint64_t offset, std::size_t count) const {
    std::vector<std::byte> bytes(count);
    const std::span space(reinterpret_cast<char*>(bytes.data()), count);
    for (std::size_t done = 0; done < count;) {
        const std::size_t more = file_.read_at(offset + done, space.subspan(done)).value_or(0);
        if (more == 0) throw unreadable_file(path_, std::make_error_code(std::errc::io_error));
        done += more;
    }
    return bytes;
}

}  // namespace terrabake
