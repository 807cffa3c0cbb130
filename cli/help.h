#pragma once

#include <string>
#include <vector>

#include "command.h"

namespace terrabake::cli {

std::string program_help(const std::vector<Command>& commands);
std::string command_help(const Command& command);

/// Such as "terrabake export FILE.tbk [options]".
std::string usage_of(const Command& command);

/// Such as "-o, --output".
std::string spelling_of(const Flag& flag);

/// The command's groups of flags, in the order of their first flags.
std::vector<std::string> groups_of(const Command& command);

}  // namespace terrabake::cli
