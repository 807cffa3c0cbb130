#include "long_progress.h"

#include <fmt/format.h>

#include <algorithm>

#include "platform/terminal.h"

namespace terrabake::cli {
namespace {

// In seconds. The gaps grow, so that a day's log stays short.
constexpr double shortest_log_gap = 10;
constexpr double longest_log_gap = 600;

}  // namespace

LongProgress::LongProgress(bool wanted)
    : line_(wanted), logs_(wanted && !platform::stderr_is_terminal()), next_line_(shortest_log_gap) {}

void LongProgress::operator()(std::string_view activity, double fraction) {
    line_.show(activity, fraction);
    elapsed_ += clock_.lap();
    if (!logs_ || elapsed_ < next_line_) return;
    next_line_ = elapsed_ + std::clamp(elapsed_ / 4, shortest_log_gap, longest_log_gap);
    print_note(fraction > 0 ? fmt::format("{} ({:.0f}%)", activity, 100 * fraction) : std::string(activity));
}

}  // namespace terrabake::cli
