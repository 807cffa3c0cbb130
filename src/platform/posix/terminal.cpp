#include "platform/terminal.h"

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <tuple>

namespace terrabake::platform {

std::error_code write_text(Stream stream, std::string_view text) {
    std::FILE* const file = stream == Stream::output ? stdout : stderr;
    if (std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0) return {};
    return {errno, std::generic_category()};
}

void rewrite_line(std::string_view text) {
    std::ignore = write_text(Stream::error, std::string("\r\x1b[K").append(text));
}

bool stderr_is_terminal() {
    const char* const terminal = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::optional<std::size_t> terminal_columns() {
    winsize window{};
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) return std::nullopt;
    return window.ws_col;
}

std::optional<std::string> ask_password(std::string_view prompt) {
    termios usual{};
    if (::tcgetattr(STDIN_FILENO, &usual) != 0) return std::nullopt;
    termios hidden = usual;
    hidden.c_lflag = (hidden.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
    ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &hidden);
    std::cerr << prompt;
    std::string password;
    std::getline(std::cin, password);
    ::tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    return password;
}

}  // namespace terrabake::platform
