// Stands in for oneTBB under ThreadSanitizer, which cannot see how a library that was built without it orders its
// threads. It can see them start and end, and here nothing else orders them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <thread>
#include <vector>

namespace tbb {

inline std::size_t thread_count = 1;

struct simple_partitioner {};

/// Indices are dealt out in turn, so neighbours always run on different threads, however these are scheduled.
template <class Index, class Body>
void parallel_for(Index first, Index end, const Body& body, simple_partitioner = {}) {
    const auto count = std::min(static_cast<Index>(thread_count), end - first);
    std::vector<std::jthread> threads;
    for (Index thread = 0; thread < count; ++thread) {
        threads.emplace_back([&, thread] {
            for (Index i = first + thread; i < end; i += count) body(i);
        });
    }
}

}  // namespace tbb
