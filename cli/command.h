// A subcommand is a table of flags and a function. The parser, the help, the manual page and the shell completions are
// all made from these tables.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "terrabake/error.h"

namespace terrabake::cli {

struct Flag {
    std::string name;   ///< Without its dashes.
    std::string value;  ///< Such as "LEN", "FILE.toml" or "fast|normal|best". Empty for a switch.
    std::string help;   ///< A sentence or two, with the default.
    std::string group = "Options";
    char letter = 0;  ///< The short form, if it has one.
    bool required = false;
    bool repeats = false;  ///< Every use counts, and not only the last.
};

/// What the user typed after the subcommand's name.
struct Arguments {
    std::string operand;                                    ///< The first.
    std::vector<std::string> operands;                      ///< All of them.
    std::map<std::string, std::vector<std::string>> flags;  ///< Each use, in order. A switch gives "true" or "false".
    std::vector<std::string> warnings;                      ///< Printed before the command runs.

    /// Every value of a flag that may be repeated.
    std::vector<std::string> values(const std::string& name) const {
        const auto found = flags.find(name);
        return found == flags.end() ? std::vector<std::string>{} : found->second;
    }

    /// The last value given.
    std::optional<std::string> value(const std::string& name) const {
        const auto found = flags.find(name);
        return found == flags.end() ? std::nullopt : std::optional(found->second.back());
    }

    bool is_on(const std::string& name) const { return value(name) == "true"; }

    /// The last value through `parse`, whose Error gets the flag's name in front.
    template <class Parse>
    std::optional<std::invoke_result_t<Parse, std::string>> parsed(const std::string& name, Parse parse) const {
        const std::optional<std::string> text = value(name);
        if (!text) return std::nullopt;
        try {
            return parse(*text);
        } catch (const Error& error) {
            throw Error("--" + name + ": " + error.what(), Error::Kind::usage);
        }
    }
};

struct Example {
    std::string purpose;
    std::string command;  ///< What follows "terrabake ".
};

struct Command {
    std::string name;
    std::string operand;      ///< Such as "FILE.tbk". One that ends in "..." stands for any number.
    std::string summary;      ///< One line, with no full stop.
    std::string description;  ///< A paragraph.
    std::vector<Flag> flags;
    std::vector<Example> examples;
    int (*run)(const Arguments&) = nullptr;  ///< Returns the exit status, or throws Error.
};

// Each is defined in the file of its name, and listed in main.cpp.
Command bake_command();
Command merge_command();
Command info_command();
Command locate_command();
Command export_command();
Command preview_command();
Command deploy_command();
Command batch_command();

}  // namespace terrabake::cli
