#include "console.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <tuple>

#include "platform/process.h"
#include "platform/terminal.h"
#include "read/read.h"
#include "terrabake/error.h"

namespace terrabake::cli {
namespace {

double steady_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void print_line(std::string_view label, std::string_view message) {
    std::ignore = platform::write_text(platform::Stream::error, fmt::format("{}{}\n", label, printable(message)));
}

/// No letter is wider than its bytes are many.
std::string_view cut_between_letters(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xC0) == 0x80) --bytes;
    return text.substr(0, bytes);
}

}  // namespace

std::shared_mutex& defer_interrupts() {
    static std::shared_mutex publishing;
    platform::on_interrupt([] {
        publishing.lock();
        remove_unpacked_archives();
        if (platform::stderr_is_terminal()) platform::rewrite_line("");
    });
    return publishing;
}

void print_result(std::string_view text) {
    if (const std::error_code failure = platform::write_text(platform::Stream::output, text)) {
        throw Error(fmt::format("standard output: cannot write to it: {}; check where it goes", failure.message()));
    }
}

void print_note(std::string_view message) {
    print_line("", message);
}

void print_warning(std::string_view message) {
    print_line("terrabake: warning: ", message);
}

void print_warnings(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) print_warning(message);
}

void print_error(std::string_view message) {
    print_line("terrabake: error: ", message);
}

std::string printable(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        result += code < 0x20 || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string{letter};
    }
    return result;
}

std::string summary_line(std::string_view label, std::string_view value) {
    return fmt::format("  {:<10} {}\n", label, printable(value));
}

ProgressLine::ProgressLine(bool wanted) : enabled_(wanted && platform::stderr_is_terminal()) {}

ProgressLine::~ProgressLine() {
    clear();
}

void ProgressLine::show(std::string_view activity, double fraction) {
    if (!enabled_) return;
    // A new activity is always drawn, since it may be long and silent.
    const double now = steady_seconds();
    if (activity == activity_ && now < next_draw_) return;
    activity_ = activity;
    next_draw_ = now + 0.1;

    constexpr int bar_width = 24;
    const double done = std::clamp(fraction, 0.0, 1.0);
    const std::string bar(static_cast<std::size_t>(done * bar_width), '=');
    std::string line = printable(activity);
    line += done > 0 ? fmt::format(" [{:<{}}] {:.0f}%", bar, bar_width, done * 100) : "...";
    platform::rewrite_line(cut_between_letters(line, platform::terminal_columns().value_or(line.size() + 1) - 1));
    visible_ = true;
}

void ProgressLine::clear() {
    if (visible_) platform::rewrite_line("");
    visible_ = false;
    activity_.clear();
}

}  // namespace terrabake::cli
