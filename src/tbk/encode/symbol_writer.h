#pragma once

#include <cstdint>
#include <vector>

#include "tbk/bytes.h"
#include "tbk/surface/symbols.h"

namespace terrabake::tbk {

/// Gathers symbols, and at the end codes each by the frequencies that its context turned out to have.
class SymbolWriter {
public:
    explicit SymbolWriter(std::size_t context_count) : context_count_(context_count) {}

    void symbol(std::size_t context, unsigned symbol) {
        tokens_.push_back(static_cast<std::uint16_t>(context * alphabet_size + symbol));
    }

    /// At most 32, and `value` has no others.
    void bits(std::uint32_t value, unsigned count) { plain_.put(value, count); }

    void number(std::size_t context, std::uint32_t number) {
        const unsigned length = symbol_of_number(number);
        symbol(context, length);
        bits(number - least_number_of(length), plain_bit_count(length));
    }

    void finish(ByteWriter& out) const;

private:
    // Lowest bit first.
    struct BitList {
        std::vector<std::uint32_t> words;
        std::uint64_t pending = 0;
        unsigned pending_count = 0;

        void put(std::uint32_t value, unsigned count) {
            pending |= std::uint64_t{value} << pending_count;
            pending_count += count;
            if (pending_count < 32) return;
            words.push_back(static_cast<std::uint32_t>(pending));
            pending >>= 32;
            pending_count -= 32;
        }
    };

    std::size_t context_count_;
    std::vector<std::uint16_t> tokens_;
    BitList plain_;
};

}  // namespace terrabake::tbk
