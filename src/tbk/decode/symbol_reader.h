#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "tbk/bytes.h"
#include "tbk/surface/symbols.h"

namespace terrabake::tbk {

class SymbolReader {
public:
    SymbolReader(ByteReader& in, std::size_t context_count);
    SymbolReader(const SymbolReader&) = delete;
    SymbolReader& operator=(const SymbolReader&) = delete;

    unsigned symbol(std::size_t context) {
        const Table& table = *table_of_[context];
        const std::uint64_t slot = state_ % probability_total;
        const unsigned symbol = table.symbol_at[slot];
        const SymbolRange& range = table.ranges[symbol];
        advance(range.size * (state_ >> probability_bits) + (slot - range.start));
        return symbol;
    }

    /// At most 30.
    std::uint32_t bits(unsigned count) {
        const std::uint64_t rest = state_ >> count;
        const auto value = static_cast<std::uint32_t>(state_ - (rest << count));
        advance(rest);
        return value;
    }

    std::uint32_t number(std::size_t context) {
        const NumberClass& numbers = number_classes[symbol(context)];
        return numbers.least + bits(numbers.plain_bits);
    }

    /// Throws unless exactly what was written has been read.
    void finish() const;

private:
    struct Table {
        std::array<std::uint8_t, probability_total> symbol_at{};
        SymbolRanges ranges{};
    };

    void advance(std::uint64_t state) {
        if (state < lowest_state) [[unlikely]] {
            require(next_word_ != end_, "a chunk's symbols end too soon");
            std::uint32_t word = 0;
            std::memcpy(&word, next_word_, sizeof word);
            next_word_ += sizeof word;
            state = state << 32 | word;
        }
        state_ = state;
    }

    std::vector<Table> tables_;  // An empty one for all the contexts that a chunk does not use, then the others.
    std::vector<const Table*> table_of_;
    std::uint64_t state_ = 0;
    const std::byte* next_word_ = nullptr;
    const std::byte* end_ = nullptr;
};

}  // namespace terrabake::tbk
