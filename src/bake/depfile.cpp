#include "bake/depfile.h"

#include <fmt/format.h>

#include "platform/file.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

std::string depfile_word(const std::filesystem::path& path) {
    const std::string name = path.generic_string();
    // Make and Ninja share no way to escape these, and Make would run what follows a semicolon.
    if (const std::size_t bad = name.find_first_of("\n\r\t\\;=|"); bad != std::string::npos) {
        throw Error(
            fmt::format("{}: a depfile cannot hold a name with \"{}\" in it; rename the file", name, name[bad]));
    }
    std::string word;
    for (const char letter : name) {
        if (letter == ' ' || letter == '#' || letter == ':') word += '\\';
        if (letter == '$') word += '$';
        word += letter;
    }
    return word;
}

}  // namespace

std::string depfile_text(const std::vector<std::filesystem::path>& outputs,
                         const std::vector<std::filesystem::path>& inputs) {
    std::string text;
    for (const auto& output : outputs) text += (text.empty() ? "" : " ") + depfile_word(output);
    text += ":";
    // Who names the outputs absolutely, as CMake does, may read the rule from another folder.
    const auto word_for = [&](const std::filesystem::path& input) {
        return depfile_word(outputs.front().is_absolute() ? platform::absolute_path(input) : input);
    };
    for (const auto& input : inputs) text += " \\\n  " + word_for(input);
    text += "\n";
    // An empty rule keeps Make going when a file that the last bake drew on has since been removed.
    for (std::size_t i = 1; i < inputs.size(); ++i) text += "\n" + word_for(inputs[i]) + ":\n";
    return text;
}

}  // namespace terrabake
