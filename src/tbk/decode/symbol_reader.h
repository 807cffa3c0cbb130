#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "tbk/bytes.h"
#include "tbk/surface/symbols.h"

namespace terrabake::tbk {

/// Reading past the end gives zeros and is reported by `finish`, which keeps checks out of the inner loops.
class SymbolReader {
public:
    SymbolReader(ByteReader& in, std::size_t context_count);

    unsigned symbol(std::size_t context) {
        const Table& table = tables_[context];
        const std::uint32_t slot = state_ % probability_total;
        const unsigned symbol = table.symbol_at[slot];
        const SymbolRange range = table.ranges[symbol];
        const std::uint32_t state = range.size * (state_ >> probability_bits) + slot - range.start;
        const std::uint32_t refills = state < lowest_state ? 1 : 0;
        state_ = state << (16 * refills) | (words_[std::min(next_word_, word_count_)] & (0 - refills));
        next_word_ += refills;
        return symbol;
    }

    /// At most 32.
    std::uint32_t bits(unsigned count) {
        std::uint64_t window = 0;
        std::memcpy(&window, &plain_[std::min(next_bit_ / 8, plain_count_)], sizeof window);
        window >>= next_bit_ % 8;
        next_bit_ += count;
        return static_cast<std::uint32_t>(window & ((std::uint64_t{1} << count) - 1));
    }

    std::uint32_t number(std::size_t context) {
        const unsigned length = symbol(context);
        return least_number_of(length) + bits(plain_bit_count(length));
    }

    /// Throws unless exactly what was written has been read.
    void finish() const;

private:
    struct Table {
        std::array<std::uint8_t, probability_total> symbol_at{};
        SymbolRanges ranges{};
    };

    std::vector<Table> tables_;
    std::uint32_t state_ = 0;

    std::vector<std::uint16_t> words_;
    std::size_t word_count_ = 0;
    std::size_t next_word_ = 0;

    Bytes plain_;
    std::size_t plain_count_ = 0;
    std::size_t next_bit_ = 0;
};

}  // namespace terrabake::tbk
