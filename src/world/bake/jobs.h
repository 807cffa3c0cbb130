#pragma once

#include <cstddef>
#include <functional>

namespace terrabake::world {

/// Calls `job` for each number under `count`, starting them in order, at most `most_at_once` at a time. After an error
/// none is started, but none is cut short either, and the error of the lowest number is thrown.
void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job, std::size_t most_at_once = 4096);

}  // namespace terrabake::world
