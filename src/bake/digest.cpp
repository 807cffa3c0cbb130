#include "bake/digest.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <memory>
#include <optional>
#include <vector>

namespace terrabake {
namespace {

std::string hash_text(const XXH128_hash_t& hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string digest_of(const platform::File& file) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    if (!state) throw std::bad_alloc();
    XXH3_128bits_reset(state.get());
    std::vector<char> block(std::size_t{1} << 16);
    for (std::uint64_t offset = 0;;) {
        const std::optional<std::size_t> count = file.read_at(offset, block);
        if (!count) return "";
        if (*count == 0) break;
        XXH3_128bits_update(state.get(), block.data(), *count);
        offset += *count;
    }
    return hash_text(XXH3_128bits_digest(state.get()));
}

std::string digest_of(const std::filesystem::path& path) {
    // A pipe or a device might never end.
    std::error_code unreadable;
    if (!is_regular_file(path, unreadable)) return "";
    return digest_of(platform::File::open_to_read(path));
}

std::string digest_of_bytes(std::string_view content) {
    return hash_text(XXH3_128bits(content.data(), content.size()));
}

std::uint64_t stable_hash(std::string_view text) {
    return XXH3_64bits(text.data(), text.size());
}

}  // namespace terrabake
