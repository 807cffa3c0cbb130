#pragma once

#include <cstdint>
#include <vector>

#include "tbk/bytes.h"
#include "tbk/surface/symbols.h"

namespace terrabake::tbk {

/// Gathers symbols, and at the end codes each by the frequencies that its context turned out to have.
class SymbolWriter {
public:
    SymbolWriter(std::size_t context_count, std::size_t expected_symbols) : context_count_(context_count) {
        tokens_.reserve(expected_symbols);
    }

    void symbol(std::size_t context, unsigned symbol) { add(context, symbol, 0, 0); }

    /// At most 30, and `value` has no others.
    void bits(std::uint32_t value, unsigned count) { add(context_count_, 0, value, count); }

    void number(std::size_t context, std::uint32_t number) {
        const unsigned symbol = symbol_of_number(number);
        add(context, symbol, number - number_classes[symbol].least, number_classes[symbol].plain_bits);
    }

    void finish(ByteWriter& out) const;

private:
    // A symbol and then plain bits. Bits alone have the one symbol of an extra context, which costs nothing.
    struct Token {
        std::uint16_t context_and_symbol;
        std::uint16_t bit_count;
        std::uint32_t bits;
    };

    void add(std::size_t context, unsigned symbol, std::uint32_t bits, unsigned bit_count) {
        tokens_.push_back({static_cast<std::uint16_t>(context * alphabet_size + symbol),
                           static_cast<std::uint16_t>(bit_count), bits});
    }

    std::size_t context_count_;
    std::vector<Token> tokens_;
};

}  // namespace terrabake::tbk
