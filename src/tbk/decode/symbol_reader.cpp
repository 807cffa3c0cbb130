#include "tbk/decode/symbol_reader.h"

namespace terrabake::tbk {

SymbolReader::SymbolReader(ByteReader& in, std::size_t context_count) : tables_(context_count) {
    in(state_);
    in.list(words_);
    in.list(plain_);
    word_count_ = words_.size();
    plain_count_ = plain_.size();
    words_.push_back(0);
    plain_.resize(plain_count_ + sizeof(std::uint64_t));

    for (Table& table : tables_) {
        if (bits(1) == 0) continue;
        SymbolLevels levels{};
        const unsigned first = bits(symbol_bits);
        const unsigned last = bits(symbol_bits);
        for (unsigned symbol = first; symbol <= last; ++symbol)
            levels[symbol] = static_cast<std::uint8_t>(bits(level_bits));
        require(levels[first] != 0, "a table of symbols is empty");
        table.ranges = ranges_of(levels);
        for (unsigned symbol = first; symbol <= last; ++symbol) {
            const SymbolRange range = table.ranges[symbol];
            std::fill_n(&table.symbol_at[range.start], range.size, static_cast<std::uint8_t>(symbol));
        }
    }
}

void SymbolReader::finish() const {
    require(state_ == lowest_state && next_word_ == word_count_ && (next_bit_ + 7) / 8 == plain_count_,
            "a chunk's symbols do not come out even");
}

}  // namespace terrabake::tbk
