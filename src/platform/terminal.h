#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace terrabake::platform {

/// Whether standard error is a terminal that can rewrite a line.
bool stderr_is_terminal();

/// Of that terminal, if it says.
std::optional<std::size_t> terminal_columns();

/// Shows `prompt` on standard error, and reads a line without echoing it. Nothing if standard input is no terminal.
std::optional<std::string> ask_password(std::string_view prompt);

}  // namespace terrabake::platform
