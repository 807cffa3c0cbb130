#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace terrabake::platform {

enum class Stream { output, error };

/// UTF-8, at once. A file or a pipe gets these very bytes on every system.
std::error_code write_text(Stream stream, std::string_view text);

/// Whether standard error is a terminal that can rewrite a line.
bool stderr_is_terminal();

/// Puts `text` in place of that terminal's current line.
void rewrite_line(std::string_view text);

/// Of that terminal, if it says.
std::optional<std::size_t> terminal_columns();

/// Shows `prompt` on standard error, and reads a line without echoing it. Nothing if standard input is no terminal.
std::optional<std::string> ask_password(std::string_view prompt);

}  // namespace terrabake::platform
