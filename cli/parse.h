#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.h"

namespace terrabake::cli {

/// The words after the subcommand's name. Gives nothing if they ask for help, and throws a usage Error for a mistake.
std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> words);

/// A command that takes any number of operands decides for itself whether none will do.
Error missing_operand(std::string_view command, std::string_view operand);

/// By its placeholder.
bool takes_file(const Flag& flag);

}  // namespace terrabake::cli
