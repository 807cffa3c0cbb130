#include "bake/threads.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <exception>
#include <new>

#include "core/units.h"

namespace terrabake {

void with_threads(std::optional<int> threads, const std::function<void()>& work) {
    if (!threads) return work();
    // The arena alone cannot have more threads than cores, and the control alone does not widen the default arena.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(*threads));
    tbb::task_arena(*threads).execute(work);
}

void run_beside(const std::function<void()>& first, const std::function<void()>& second) {
    // An error that left a task would cancel the other's loops half done.
    const auto error_of = [](const std::function<void()>& work) -> std::exception_ptr {
        try {
            tbb::this_task_arena::isolate(work);
        } catch (...) {
            return std::current_exception();
        }
        return nullptr;
    };
    std::exception_ptr second_error;
    tbb::task_group tasks;
    tasks.run([&] { second_error = error_of(second); });
    const std::exception_ptr first_error = error_of(first);
    tasks.wait();
    if (first_error) std::rethrow_exception(first_error);
    if (second_error) std::rethrow_exception(second_error);
}

void end_threads() {
    tbb::task_scheduler_handle scheduler{tbb::attach{}};
    tbb::finalize(scheduler, std::nothrow);
}

bool has_spare_threads() {
    return tbb::this_task_arena::max_concurrency() > 1;
}

int parse_thread_count(std::string_view text) {
    return static_cast<int>(parse_count(text, 1, 256));
}

}  // namespace terrabake
