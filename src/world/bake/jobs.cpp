#include "world/bake/jobs.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

namespace terrabake::world {

void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job, std::size_t most_at_once) {
    std::vector<std::exception_ptr> errors(count);
    std::atomic<std::size_t> next = 0;
    const auto work = [&](std::size_t /*worker*/) {
        for (std::size_t number = next++; number < count; number = next++) {
            // An error that left a task would cancel the loops of other jobs, which would then pass for finished.
            try {
                // Without isolation, a thread that waits within one job could start another on top of it.
                tbb::this_task_arena::isolate([&] { job(number); });
            } catch (...) {
                errors[number] = std::current_exception();
                next = count;
            }
        }
    };
    const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    tbb::parallel_for(std::size_t{0}, std::min({count, most_at_once, threads}), work);
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace terrabake::world
