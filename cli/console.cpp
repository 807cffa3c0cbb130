#include "console.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>

#include "terrabake/error.h"

namespace terrabake::cli {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

double steady_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool errors_go_to_terminal() {
    const char* const terminal = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void print_line(std::string_view label, std::string_view message) {
    std::fputs(fmt::format("{}{}\n", label, printable(message)).c_str(), stderr);
}

void end_on_signal(sigset_t signals, std::shared_mutex& publishing) {
    int number = 0;
    ::sigwait(&signals, &number);
    publishing.lock();
    if (errors_go_to_terminal()) std::fputs(erase_line, stderr);
    // Dying of the signal itself tells a shell or Make to stop too.
    ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(number);
}

}  // namespace

void prepare_console() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // An output file would take a closed stream's number, and our printing with it. Writing to this one fails.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
    }
}

std::shared_mutex& defer_interrupts() {
    static std::shared_mutex publishing;
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        ::sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) ::sigaddset(&signals, number);
    }
    ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread(end_on_signal, signals, std::ref(publishing)).detach();
    return publishing;
}

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
    throw Error(fmt::format("standard output: cannot write to it: {}; check where it goes",
                            std::generic_category().message(errno)));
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

ProgressLine::ProgressLine(bool wanted) : enabled_(wanted && errors_go_to_terminal()) {}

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
    winsize window{};
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1)
        line = line.substr(0, window.ws_col - 1U);
    std::fputs((erase_line + line).c_str(), stderr);
    visible_ = true;
}

void ProgressLine::clear() {
    if (visible_) std::fputs(erase_line, stderr);
    visible_ = false;
    activity_.clear();
}

}  // namespace terrabake::cli
