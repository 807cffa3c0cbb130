// Results go to standard output; progress, warnings and errors to standard error.
#pragma once

#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

namespace terrabake::cli {

/// After this, Ctrl-C waits for whoever holds the returned mutex, shared. `OutputFiles::publish` takes it, so that an
/// interrupted run leaves nothing behind. Call before any thread starts.
std::shared_mutex& defer_interrupts();

/// Throws Error if standard output does not take all of it.
void print_result(std::string_view text);

// Each prints one line.
void print_note(std::string_view message);
void print_warning(std::string_view message);
void print_warnings(const std::vector<std::string>& messages);
void print_error(std::string_view message);

/// With control characters spelled out, so that a file's name cannot break a line or command the terminal.
std::string printable(std::string_view text);

/// One line of a summary: an indented label and its value.
std::string summary_line(std::string_view label, std::string_view value);

/// A line on a terminal's standard error that rewrites itself. It is erased when the work ends.
class ProgressLine {
public:
    explicit ProgressLine(bool wanted);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    /// A fraction of zero draws no bar. Call from one thread at a time.
    void show(std::string_view activity, double fraction);
    void clear();

private:
    bool enabled_;
    bool visible_ = false;
    double next_draw_ = 0;
    std::string activity_;
};

}  // namespace terrabake::cli
