#include "tbk/decode/symbol_reader.h"

#include <algorithm>

namespace terrabake::tbk {

SymbolReader::SymbolReader(ByteReader& in, std::size_t context_count) {
    in(state_);
    const std::span<const std::byte> words = in.take_rest();
    require(words.size() % sizeof(std::uint32_t) == 0, "a chunk's symbols are not whole words");
    next_word_ = words.data();
    end_ = next_word_ + words.size();

    tables_.reserve(context_count + 1);
    table_of_.assign(context_count, &tables_.emplace_back());
    for (const Table*& table_of_context : table_of_) {
        if (bits(1) == 0) continue;
        Table& table = tables_.emplace_back();
        table_of_context = &table;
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
    require(state_ == lowest_state && next_word_ == end_, "a chunk's symbols do not come out even");
}

}  // namespace terrabake::tbk
