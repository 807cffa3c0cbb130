// Random numbers as a hash of their inputs, so that no result depends on the order of work.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace terrabake {

/// Every bit of each key affects every bit of the result (the SplitMix64 finaliser, once a key).
template <class... Keys>
constexpr std::uint64_t hash_of(Keys... keys) {
    std::uint64_t state = 0;
    for (const std::uint64_t key : {static_cast<std::uint64_t>(keys)...}) {
        state += key + 0x9E3779B97F4A7C15;
        state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
        state = (state ^ (state >> 27)) * 0x94D049BB133111EB;
        state ^= state >> 31;
    }
    return state;
}

/// Uniform in [0, 1).
template <class... Keys>
constexpr float random_unit(Keys... keys) {
    return static_cast<float>(hash_of(keys...) >> 40) * 0x1p-24F;
}

}  // namespace terrabake
