// The one file that includes CLI11, which is slow to compile.
#include "parse.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <map>

#include "core/units.h"
#include "parse_wildcards.h"
#include "platform/names.h"

namespace terrabake::cli {
namespace {

Error usage_error(const Command& command, std::string_view reason) {
    return Error(fmt::format("{}; see terrabake {} --help", reason, command.name), Error::Kind::usage);
}

void refuse_extra_words(const Command& command, const std::vector<std::string>& extras) {
    for (const std::string& word : extras) {
        if (word == "--") continue;
        if (!word.starts_with('-')) {
            throw usage_error(command, fmt::format("\"{}\" is one word too many: {} takes one {}", word, command.name,
                                                   command.operand));
        }
        std::vector<std::string_view> names{"help"};
        for (const Flag& flag : command.flags) names.push_back(flag.name);
        const std::string flag = word.substr(0, word.find('='));
        const std::string bare = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
        const std::string unknown = fmt::format("{} has no flag {}", command.name, flag);
        const std::string_view nearest = nearest_name(bare, names);
        if (!is_near(bare, nearest)) throw usage_error(command, unknown);
        throw Error(fmt::format("{}; did you mean --{}?", unknown, nearest), Error::Kind::usage);
    }
}

std::vector<std::string> as_a_shell_expands(const std::vector<std::string>& operands) {
    if (platform::shell_expands_wildcards()) return operands;
    std::vector<std::string> expanded;
    for (const std::string& word : operands) std::ranges::copy(expand_wildcards(word), std::back_inserter(expanded));
    return expanded;
}

/// Any other flag may be overridden quietly, but whoever names two files most likely wants both.
void warn_of_dropped_files(const Flag& flag, const std::vector<std::string>& values,
                           std::vector<std::string>& warnings) {
    if (flag.repeats || flag.required || !takes_file(flag)) return;
    const bool takes_words_too = flag.value.find('|') != std::string::npos;
    for (const std::string& value : values) {
        if (value == values.back() || (takes_words_too && value.find_first_of("./") == std::string::npos)) continue;
        warnings.push_back(
            fmt::format("--{} is given more than once and takes one file, so {} is ignored and {} is used", flag.name,
                        value, values.back()));
    }
}

}  // namespace

Error missing_operand(std::string_view command, std::string_view operand) {
    return Error(fmt::format("{0} needs its {1}; see terrabake {0} --help", command, operand), Error::Kind::usage);
}

bool takes_file(const Flag& flag) {
    return std::ranges::any_of(std::array{"FILE", "IMAGE", "PACKAGE"},
                               [&](const char* word) { return flag.value.find(word) != std::string::npos; });
}

std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> words) {
    CLI::App app;
    app.allow_extras();
    app.allow_windows_style_options(false);  // They would take /maps/a.png for a flag.
    const bool takes_many = command.operand.ends_with("...");
    CLI::Option* operand = app.add_option("operand")->expected(1);
    if (takes_many) operand->expected(1, -1)->allow_extra_args();
    std::map<std::string, const CLI::Option*> options;
    for (const Flag& flag : command.flags) {
        // CLI11 compares each new option with all the others, which for every flag would take a millisecond.
        const std::string typed = "--" + flag.name;
        const auto may_be_it = [&](const std::string& word) { return word.starts_with(typed); };
        if (flag.letter == 0 && std::ranges::none_of(words, may_be_it)) continue;
        const std::string names = (flag.letter != 0 ? fmt::format("-{},--", flag.letter) : "--") + flag.name;
        CLI::Option* option = flag.value.empty() ? app.add_flag(names) : app.add_option(names)->type_name(flag.value);
        options[flag.name] = option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw usage_error(command, error.what());
    }
    refuse_extra_words(command, app.remaining());
    if ((operand->empty() && !takes_many) || std::ranges::count(operand->results(), "") != 0) {
        throw missing_operand(command.name, command.operand);
    }

    const std::vector<std::string> operands = as_a_shell_expands(operand->results());
    if (!takes_many) refuse_extra_words(command, {operands.begin() + 1, operands.end()});

    Arguments arguments{operands.empty() ? "" : operands.front(), operands};
    for (const Flag& flag : command.flags) {
        const auto values = options.contains(flag.name) ? options[flag.name]->results() : std::vector<std::string>();
        if (!values.empty()) arguments.flags[flag.name] = values;
        warn_of_dropped_files(flag, values, arguments.warnings);
        if (values.empty() && flag.required) {
            throw usage_error(command, fmt::format("{} needs --{} {}", command.name, flag.name, flag.value));
        }
        for (const std::string& value : values) {
            if (flag.value.empty() && value != "true" && value != "false") {
                throw usage_error(command, fmt::format("--{0} takes no value but --{0}=false", flag.name));
            }
        }
    }
    return arguments;
}

}  // namespace terrabake::cli
