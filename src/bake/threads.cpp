#include "bake/threads.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "core/units.h"

namespace terrabake {

void with_threads(std::optional<int> threads, const std::function<void()>& work) {
    if (!threads) return work();
    // The arena alone cannot have more threads than cores, and the control alone does not widen the default arena.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(*threads));
    tbb::task_arena(*threads).execute(work);
}

int parse_thread_count(std::string_view text) {
    return static_cast<int>(parse_count(text, 1, 256));
}

}  // namespace terrabake
