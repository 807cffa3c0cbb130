// See parallel_for.h.
#pragma once

#include <thread>

namespace tbb {

template <class First, class Second>
void parallel_invoke(const First& first, const Second& second) {
    const std::jthread other(first);
    second();
}

}  // namespace tbb
