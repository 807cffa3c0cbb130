#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.h"

namespace terrabake::cli {

/// The words after the subcommand's name. Gives nothing if they ask for help, and throws a usage Error for a mistake.
std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> words);

}  // namespace terrabake::cli
