// Which build of the vector loops runs. Highway's own choice lies in its shared library, and in Debian 12 that spends
// 4 ms on calibrating a timer whenever it is loaded.
#pragma once

#include <array>
#include <cstddef>

namespace terrabake::adaptive {

enum class InstructionSet { baseline, sse4, avx2, avx512 };

InstructionSet widest_instruction_set();

/// The widest, unless a test has lowered it. It makes no difference to any result.
extern InstructionSet instruction_set;

template <class Function>
Function for_instruction_set(Function baseline, std::array<Function, 3> wider) {
    const auto index = static_cast<std::size_t>(instruction_set);
    return index > 0 && wider[index - 1] != nullptr ? wider[index - 1] : baseline;
}

}  // namespace terrabake::adaptive

#define TERRABAKE_DISPATCH(function)                    \
    for_instruction_set(&HWY_STATIC_DISPATCH(function), \
                        {HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function)})
