#include "bake/batch/pattern.h"

#include <fmt/format.h>

#include <set>
#include <span>

#include "core/file_bytes.h"
#include "core/units.h"
#include "platform/names.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

std::string with_lower_extension(const std::filesystem::path& name) {
    return name.stem().string() + lower_case(name.extension().string());
}

class PatternWalk {
public:
    explicit PatternWalk(const std::filesystem::path& excluded) : excluded_(excluded) {}

    /// Follows the pattern's remaining `parts` from `place`.
    void follow(const std::filesystem::path& place, std::span<const std::filesystem::path> parts) {
        std::error_code ignored;
        if (parts.empty()) {
            // A broken link is kept, so that its terrain fails where it would silently vanish.
            if (exists(symlink_status(place, ignored)) && !is_directory(place, ignored)) found.insert(place);
            return;
        }
        const std::string part = parts.front().string();
        const bool is_literal = part.find_first_of("*?[") == std::string::npos;
        if (is_literal || (part.find('*') == std::string::npos && exists(place / part, ignored))) {
            return follow(place / part, parts.subspan(1));
        }
        if (part == "**") follow(place, parts.subspan(1));
        for (const std::filesystem::path& name : names_in(place.empty() ? "." : place)) {
            if (!platform::matches_wildcards(with_lower_extension(part), with_lower_extension(name))) continue;
            if (equivalent(place / name, excluded_, ignored)) continue;
            // A link may lead back up the tree, so ** does not go on through one.
            const bool goes_deeper = part == "**" && is_directory(symlink_status(place / name, ignored));
            if (goes_deeper) {
                follow(place / name, parts);
            } else {
                follow(place / name, parts.subspan(1));
            }
        }
    }

    std::set<std::filesystem::path> found;

private:
    static std::vector<std::filesystem::path> names_in(const std::filesystem::path& folder) {
        std::error_code failure;
        if (!is_directory(folder, failure)) return {};
        std::vector<std::filesystem::path> names;
        for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
            names.push_back(entry.path().filename());
        }
        if (failure) {
            throw Error(
                fmt::format("{}: cannot list it: {}; check its permissions", path_text(folder), failure.message()));
        }
        return names;
    }

    const std::filesystem::path& excluded_;
};

}  // namespace

std::vector<std::filesystem::path> match_files(const std::filesystem::path& folder, const std::string& pattern,
                                               const std::filesystem::path& excluded) {
    std::vector<std::filesystem::path> parts;
    for (const std::filesystem::path& part : std::filesystem::path(pattern)) {
        if (part != ".") parts.push_back(part);
    }
    PatternWalk walk(excluded);
    walk.follow(folder, parts);
    return {walk.found.begin(), walk.found.end()};
}

}  // namespace terrabake
