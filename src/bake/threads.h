#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace terrabake {

/// Runs `work` on this thread, with its parallel loops on `threads` in all; by default one for each core.
void with_threads(std::optional<int> threads, const std::function<void()>& work);

int parse_thread_count(std::string_view text);

}  // namespace terrabake
