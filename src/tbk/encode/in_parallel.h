#pragma once

#include <tbb/parallel_for.h>

#include <functional>

namespace terrabake::tbk {

/// A `ForEach`.
inline void in_parallel(int count, const std::function<void(int)>& work) {
    tbb::parallel_for(0, count, work);
}

}  // namespace terrabake::tbk
