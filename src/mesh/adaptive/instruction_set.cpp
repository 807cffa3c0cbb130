#include "mesh/adaptive/instruction_set.h"

#include <hwy/targets.h>

namespace terrabake::adaptive {

InstructionSet widest_instruction_set() {
#if HWY_ARCH_X86 && !defined(_WIN32)
    __builtin_cpu_init();
    const bool sse4 =
        __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
    const bool avx2 =
        sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw");
#elif HWY_ARCH_X86
    const bool sse4 = (hwy::SupportedTargets() & HWY_SSE4) != 0;
    const bool avx2 = (hwy::SupportedTargets() & HWY_AVX2) != 0;
    const bool avx512 = (hwy::SupportedTargets() & HWY_AVX3) != 0;
#else
    const bool sse4 = false, avx2 = false, avx512 = false;
#endif
    return avx512 ? InstructionSet::avx512
           : avx2 ? InstructionSet::avx2
           : sse4 ? InstructionSet::sse4
                  : InstructionSet::baseline;
}

InstructionSet instruction_set = widest_instruction_set();

}  // namespace terrabake::adaptive
