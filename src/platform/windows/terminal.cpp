// A console takes UTF-16 whatever its code page is, so no setting is changed that would have to be put back.
#include "platform/terminal.h"

#include <array>
#include <tuple>

#include "platform/windows/win32.h"

namespace terrabake::platform {
namespace {

std::optional<CONSOLE_SCREEN_BUFFER_INFO> screen_of(HANDLE stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    return GetConsoleScreenBufferInfo(stream, &screen) ? std::optional(screen) : std::nullopt;
}

}  // namespace

std::error_code write_text(Stream stream, std::string_view text) {
    HANDLE handle = GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    DWORD count = 0;
    if (!text.empty() && screen_of(handle)) {
        const std::wstring wide = to_utf16(text);
        const BOOL done = WriteConsoleW(handle, wide.data(), static_cast<DWORD>(wide.size()), &count, nullptr);
        return done ? std::error_code() : last_error();
    }
    for (; !text.empty(); text.remove_prefix(count)) {
        if (!WriteFile(handle, text.data(), static_cast<DWORD>(text.size()), &count, nullptr)) return last_error();
    }
    return {};
}

bool stderr_is_terminal() {
    return screen_of(GetStdHandle(STD_ERROR_HANDLE)).has_value();
}

void rewrite_line(std::string_view text) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    const auto before = screen_of(console);
    if (!before) return;
    SetConsoleCursorPosition(console, {0, before->dwCursorPosition.Y});
    std::ignore = write_text(Stream::error, text);
    // Only what is left of the old line is erased, so nothing flickers.
    const COORD end = screen_of(console).value_or(*before).dwCursorPosition;
    DWORD count = 0;
    FillConsoleOutputCharacterW(console, L' ', before->dwSize.X - end.X, end, &count);
}

std::optional<std::size_t> terminal_columns() {
    const auto screen = screen_of(GetStdHandle(STD_ERROR_HANDLE));
    if (!screen) return std::nullopt;
    return screen->srWindow.Right - screen->srWindow.Left + 1;
}

std::optional<std::string> ask_password(std::string_view prompt) {
    HANDLE keyboard = GetStdHandle(STD_INPUT_HANDLE);
    DWORD usual = 0;
    if (!GetConsoleMode(keyboard, &usual)) return std::nullopt;
    SetConsoleMode(keyboard, ENABLE_LINE_INPUT | ENABLE_PROCESSED_INPUT);
    std::ignore = write_text(Stream::error, prompt);
    std::array<wchar_t, 1024> typed{};
    DWORD count = 0;
    ReadConsoleW(keyboard, typed.data(), static_cast<DWORD>(typed.size()), &count, nullptr);
    SetConsoleMode(keyboard, usual);
    std::ignore = write_text(Stream::error, "\n");
    const std::wstring_view line(typed.data(), count);
    return to_utf8(line.substr(0, line.find_first_of(L"\r\n")));
}

}  // namespace terrabake::platform
