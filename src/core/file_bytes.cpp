#include "core/file_bytes.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "terrabake/error.h"

namespace terrabake {

std::string path_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::vector<std::byte> read_file_bytes(const std::filesystem::path& path, std::uint64_t limit) {
    const auto unreadable = [&](const std::error_code& cause) {
        return Error(fmt::format("{}: cannot read it: {}; check the path", path_text(path), cause.message()));
    };
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure) throw unreadable(failure);
    if (size == 0) throw Error(fmt::format("{}: the file is empty; save or copy it again", path_text(path)));
    if (size > limit) {
        throw Error(fmt::format("{}: its {} bytes are past the limit of {} for this kind of file; use a smaller one",
                                path_text(path), size, limit));
    }
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw unreadable({errno, std::generic_category()});
    std::vector<std::byte> bytes(size);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        throw unreadable(std::make_error_code(std::errc::io_error));
    }
    return bytes;
}

}  // namespace terrabake
