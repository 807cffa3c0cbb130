#include "parse_wildcards.h"

#include <algorithm>
#include <filesystem>

#include "core/file_bytes.h"
#include "core/units.h"
#include "platform/names.h"

namespace terrabake::cli {
namespace {

bool matches_as_on_windows(const std::string& pattern, const std::string& name) {
    std::string plain;
    for (const char letter : lower_case(pattern)) plain += letter == '[' ? "[[]" : std::string{letter};
    return platform::matches_wildcards(plain, lower_case(name));
}

// On text and not on paths, so that what was typed before the wildcard stays as it was typed.
void expand_from(const std::string& word, std::size_t from, std::vector<std::string>& found) {
    std::error_code failure;
    const std::size_t wild = word.find_first_of("*?", from);
    if (wild == std::string::npos) {
        if (std::filesystem::exists(word, failure)) found.push_back(word);
        return;
    }
    const std::string folder = word.substr(0, word.find_last_of("/\\:", wild) + 1);
    const std::size_t end = std::min(word.find_first_of("/\\", wild), word.size());
    const std::string pattern = word.substr(folder.size(), end - folder.size());
    for (std::filesystem::directory_iterator at(folder + ".", failure), last; !failure && at != last;
         at.increment(failure)) {
        const std::string name = path_text(at->path().filename());
        if (!matches_as_on_windows(pattern, name)) continue;
        expand_from(folder + name + word.substr(end), folder.size() + name.size(), found);
    }
}

}  // namespace

std::vector<std::string> expand_wildcards(const std::string& word) {
    std::vector<std::string> found;
    expand_from(word, 0, found);
    std::ranges::sort(found);
    return found.empty() ? std::vector{word} : found;
}

}  // namespace terrabake::cli
