#include "help.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace terrabake::cli {
namespace {

constexpr std::size_t page_width = 100;
constexpr std::size_t help_column = 30;

/// `text` in lines that start at `column`, the first of them after `lead` if that leaves room.
std::string wrapped(const std::string& lead, const std::string& text, std::size_t column) {
    std::string lines;
    std::string line = lead;
    if (!lead.empty() && lead.size() + 2 > column) lines = std::exchange(line, "") + "\n";
    line.resize(column, ' ');
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (line.size() > column && line.size() + 1 + word.size() > page_width) {
            lines += std::exchange(line, std::string(column, ' ')) + "\n";
        }
        line += (line.size() > column ? " " : "") + word;
    }
    return lines + line + "\n";
}

std::string example_text(const Example& example) {
    return fmt::format("  # {}\n  terrabake {}\n", example.purpose, example.command);
}

}  // namespace

std::string usage_of(const Command& command) {
    std::string usage = fmt::format("terrabake {} {}", command.name, command.operand);
    for (const Flag& flag : command.flags) {
        if (!flag.required) continue;
        usage += fmt::format(" -{} {}", flag.letter != 0 ? std::string{flag.letter} : "-" + flag.name, flag.value);
    }
    return command.flags.empty() ? usage : usage + " [options]";
}

std::string spelling_of(const Flag& flag) {
    return flag.letter != 0 ? fmt::format("-{}, --{}", flag.letter, flag.name) : "--" + flag.name;
}

std::vector<std::string> groups_of(const Command& command) {
    std::vector<std::string> groups;
    for (const Flag& flag : command.flags) {
        if (std::ranges::count(groups, flag.group) == 0) groups.push_back(flag.group);
    }
    return groups;
}

std::string program_help(const std::vector<Command>& commands) {
    std::string text =
        "terrabake turns a heightmap or an OBJ terrain into one small, GPU-ready file.\n\n"
        "Usage: terrabake COMMAND FILE [options]\n\nCommands:\n";
    for (const Command& command : commands) {
        text += wrapped(fmt::format("  {} {}", command.name, command.operand), command.summary, help_column);
    }
    text += "\nOptions:\n" +
            wrapped("  -h, --help", "This text. After a command, that command's options", help_column) +
            wrapped("  -V, --version", "The program's version", help_column) +
            wrapped("  --completion bash|zsh|fish", "Prints a shell's completion script", help_column) +
            wrapped("  --man-page", "Prints the manual page", help_column) + "\nExamples:\n";
    for (const Command& command : commands) {
        if (!command.examples.empty()) text += example_text(command.examples.front());
    }
    return text + "\nExit status: 0 done; 1 bad input, I/O or an unmet limit; 2 bad usage.\n";
}

std::string command_help(const Command& command) {
    std::string text = fmt::format("Usage: {}\n\n{}", usage_of(command), wrapped("", command.description, 0));
    for (const std::string& group : groups_of(command)) {
        text += fmt::format("\n{}:\n", group);
        for (const Flag& flag : command.flags) {
            if (flag.group != group) continue;
            const std::string value = flag.value.empty() ? "" : " " + flag.value;
            text += wrapped("  " + spelling_of(flag) + value, flag.help, help_column);
        }
    }
    if (!command.examples.empty()) text += "\nExamples:\n";
    for (const Example& example : command.examples) text += example_text(example);
    return text;
}

}  // namespace terrabake::cli
