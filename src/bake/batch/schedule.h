// Running bakes side by side within the threads and the memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "bake/recipe.h"

namespace terrabake {

/// A generous guess at a bake's peak, in bytes, from its inputs' headers and its options.
std::uint64_t estimate_memory(const std::vector<std::filesystem::path>& inputs, const Recipe& recipe);

/// Half of what this machine, or this container, has.
std::uint64_t default_memory_budget();

/// Calls `work(i)` for each of `needs`, largest first, on the present arena's threads. As many run at once as fit in
/// `budget`, and one that is larger than all of it runs alone. Spare threads help with the running ones' own loops.
void run_within_budget(const std::vector<std::uint64_t>& needs, std::uint64_t budget,
                       const std::function<void(std::size_t)>& work);

}  // namespace terrabake
