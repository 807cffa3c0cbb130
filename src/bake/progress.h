#pragma once

#include <functional>
#include <string_view>

namespace terrabake {

/// Told of each stage as it starts, and of the fraction done where that is known. Called by one thread at a time.
using Progress = std::function<void(std::string_view activity, double fraction)>;

}  // namespace terrabake
