// The commands' tables in the forms that are installed beside the program.
#pragma once

#include <string>
#include <vector>

#include "command.h"

namespace terrabake::cli {

/// terrabake(1), in roff.
std::string manual_page(const std::vector<Command>& commands);

/// For "bash", "zsh" or "fish".
std::string completion_script(const std::vector<Command>& commands, const std::string& shell);

}  // namespace terrabake::cli
