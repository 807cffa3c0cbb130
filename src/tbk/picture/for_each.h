#pragma once

#include <functional>

namespace terrabake::tbk {

/// Calls `work` for each number below `count`, in any order. The reader has no threads, and the baker lends it its own.
using ForEach = void (*)(int count, const std::function<void(int)>& work);

inline void in_turn(int count, const std::function<void(int)>& work) {
    for (int i = 0; i < count; ++i) work(i);
}

}  // namespace terrabake::tbk
