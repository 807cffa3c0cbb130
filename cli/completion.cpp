#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/units.h"
#include "manual.h"
#include "material/material_set.h"
#include "parse.h"

namespace terrabake::cli {
namespace {

/// What may follow a flag, read from its placeholder, such as "NAME|FILE.toml" or "N|off".
struct Candidates {
    std::string words;  ///< Parted by spaces.
    bool files = false;
};

Candidates candidates_for(const Flag& flag) {
    Candidates candidates{.files = takes_file(flag)};
    const auto add = [&](const std::string& word) { candidates.words += (candidates.words.empty() ? "" : " ") + word; };
    std::istringstream choices(flag.value);
    for (std::string choice; std::getline(choices, choice, '|');) {
        if (choice == lower_case(choice) && choice.find(':') == std::string::npos) add(choice);
    }
    if (flag.name == "materials") std::ranges::for_each(builtin_material_names(), add);
    return candidates;
}

/// The first sentence, without what a shell's quoting would trip on.
std::string hint_of(const std::string& help) {
    std::string hint = help.substr(0, help.find(". "));
    if (hint.ends_with('.')) hint.pop_back();
    std::erase_if(hint,
                  [](char letter) { return std::string_view("\"$`\\[]").find(letter) != std::string_view::npos; });
    return hint;
}

std::string bash_completion(const std::vector<Command>& commands) {
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += command.name + " ";
        std::string flags = "--help";
        for (const Flag& flag : command.flags) {
            flags += " --" + flag.name;
            if (flag.value.empty()) continue;
            const Candidates candidates = candidates_for(flag);
            const std::string letter = flag.letter != 0 ? fmt::format(" | {}/-{}", command.name, flag.letter) : "";
            cases += fmt::format("        {}/--{}{}/*) words='{}' files={} ;;\n", command.name, flag.name,
                                 letter.empty() ? "" : "/*" + letter, candidates.words, candidates.files);
        }
        cases += fmt::format("        {}/*/-*) words='{}' files=false ;;\n", command.name, flags);
    }
    return fmt::format(R"sh(# shellcheck shell=bash
_terrabake() {{
    local typed=${{COMP_WORDS[COMP_CWORD]}} words='' files=true
    if ((COMP_CWORD == 1)); then
        words='{}--help --version' files=false
    else
        case "${{COMP_WORDS[1]}}/${{COMP_WORDS[COMP_CWORD - 1]##*/}}/$typed" in
{}        esac
    fi
    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$typed"
        if $files; then compgen -f -- "$typed"; fi
    )
}}
complete -o filenames -F _terrabake terrabake
)sh",
                       names, cases);
}

std::string zsh_completion(const std::vector<Command>& commands) {
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += fmt::format(" \\\n        \"{}[{}]\"", command.name, hint_of(command.summary));
        cases += fmt::format("    {}) _arguments \"--help[Its options]\" \"{}:file:_files\"", command.name,
                             command.operand.ends_with("...") ? "*" : "");
        for (const Flag& flag : command.flags) {
            const Candidates candidates = candidates_for(flag);
            std::string action = candidates.words.empty() ? " " : fmt::format("({})", candidates.words);
            if (candidates.files) action = fmt::format("{{compadd -- {}; _files}}", candidates.words);
            const std::string rest =
                fmt::format("[{}]{}", hint_of(flag.help), flag.value.empty() ? "" : ":value:" + action);
            cases += fmt::format(" \\\n        \"*--{}{}\"", flag.name, rest);
            if (flag.letter != 0) cases += fmt::format(" \\\n        \"*-{}{}\"", flag.letter, rest);
        }
        cases += " ;;\n";
    }
    return fmt::format(
        "#compdef terrabake\nif ((CURRENT == 2)); then\n    _values command{}\n    return\nfi\n"
        "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
        names, cases);
}

std::string fish_completion(const std::vector<Command>& commands) {
    std::string text;
    for (const Command& command : commands) {
        text += fmt::format("complete -c terrabake -n __fish_use_subcommand -f -a {} -d \"{}\"\n", command.name,
                            hint_of(command.summary));
        for (const Flag& flag : command.flags) {
            const Candidates candidates = candidates_for(flag);
            text +=
                fmt::format("complete -c terrabake -n '__fish_seen_subcommand_from {}' -l {}", command.name, flag.name);
            if (flag.letter != 0) text += fmt::format(" -s {}", flag.letter);
            if (!flag.value.empty())
                text += fmt::format(" {} -a '{}'", candidates.files ? "-r" : "-x", candidates.words);
            text += fmt::format(" -d \"{}\"\n", hint_of(flag.help));
        }
    }
    return text;
}

}  // namespace

std::string completion_script(const std::vector<Command>& commands, const std::string& shell) {
    constexpr decltype(&bash_completion) writers[] = {bash_completion, zsh_completion, fish_completion};
    return writers[parse_choice(shell, {"bash", "zsh", "fish"})](commands);
}

}  // namespace terrabake::cli
