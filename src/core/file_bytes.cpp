#include "core/file_bytes.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/open_file.h"
#include "terrabake/error.h"

namespace terrabake {

std::string path_text(const std::filesystem::path& path) {
    std::u8string text = path.u8string();
    // Not generic_u8string, which with MinGW makes one slash of the two before a server's name.
    if constexpr (std::filesystem::path::preferred_separator != '/') std::ranges::replace(text, u8'\\', u8'/');
    return {text.begin(), text.end()};
}

std::vector<std::byte> read_file_bytes(const std::filesystem::path& path, std::uint64_t limit) {
    const OpenFile file(path);
    if (file.size() > limit) {
        throw Error(fmt::format("{}: its {} bytes are past the limit of {} for this kind of file; use a smaller one",
                                path_text(path), file.size(), limit));
    }
    return file.read(0, file.size());
}

}  // namespace terrabake
