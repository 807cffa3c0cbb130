#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace terrabake {

/// Runs `work` on this thread, with its parallel loops on `threads` in all; by default one for each core.
void with_threads(std::optional<int> threads, const std::function<void()>& work);

/// Runs both, side by side, and then throws the error of `first`, or else that of `second`. Neither is cut short by the
/// other's error, and `first` never waits behind a task of `second`.
void run_beside(const std::function<void()>& first, const std::function<void()>& second);

/// Waits for the worker threads to end. Call outside all parallel work, before the program exits: Windows kills the
/// threads that are left wherever they are, and under Wine one exit in some hundreds then hangs or has a wrong status.
void end_threads();

/// Whether there is more than one thread.
bool has_spare_threads();

int parse_thread_count(std::string_view text);

}  // namespace terrabake
