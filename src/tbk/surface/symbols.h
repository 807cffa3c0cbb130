// The symbols of a predicted chunk, and the tables by which rANS (Duda 2013) codes them.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace terrabake::tbk {

inline constexpr std::size_t alphabet_size = 64;
inline constexpr unsigned probability_bits = 10;
inline constexpr std::uint32_t probability_total = 1U << probability_bits;
inline constexpr std::uint64_t lowest_state = std::uint64_t{1} << 31;

/// A table is stored as a level for each symbol: zero if it never comes, otherwise about the cube root of its count.
inline constexpr unsigned level_bits = 4;
inline constexpr unsigned symbol_bits = 6;
using SymbolLevels = std::array<std::uint8_t, alphabet_size>;

/// A symbol's part of `probability_total`.
struct SymbolRange {
    std::uint16_t start = 0;
    std::uint16_t size = 0;
};
using SymbolRanges = std::array<SymbolRange, alphabet_size>;

/// All empty if no level is above zero.
SymbolRanges ranges_of(const SymbolLevels& levels);

// A number is coded as a symbol for its length and its second bit, and then its lower bits as they are.

struct NumberClass {
    std::uint32_t least = 0;
    unsigned plain_bits = 0;
};

inline constexpr std::array<NumberClass, alphabet_size> number_classes = [] {
    std::array<NumberClass, alphabet_size> classes;
    for (unsigned symbol = 0; symbol < alphabet_size; ++symbol) {
        const unsigned plain_bits = symbol < 2 ? 0 : symbol / 2 - 1;
        classes[symbol] = {(symbol - 2 * plain_bits) << plain_bits, plain_bits};
    }
    return classes;
}();

constexpr unsigned symbol_of_number(std::uint32_t number) {
    const auto plain_bits = static_cast<unsigned>(std::bit_width(number | 2)) - 2;
    return 2 * plain_bits + (number >> plain_bits);
}

/// 0, -1, 1, -2 ... in two's complement become 0, 1, 2, 3 ...
constexpr std::uint32_t fold_sign(std::uint32_t difference) {
    return difference << 1 ^ (0 - (difference >> 31));
}

constexpr std::uint32_t unfold_sign(std::uint32_t number) {
    return number >> 1 ^ (0 - (number & 1));
}

}  // namespace terrabake::tbk
