#include "tbk/encode/symbol_writer.h"

#include <algorithm>
#include <span>
#include <utility>

namespace terrabake::tbk {
namespace {

SymbolLevels levels_of(std::span<const std::uint32_t> counts) {
    constexpr std::uint64_t top_halves = 2 * ((1 << level_bits) - 1);
    const std::uint64_t most = *std::max_element(counts.begin(), counts.end());
    const auto cube = [](std::uint64_t value) { return value * value * value; };
    SymbolLevels levels{};
    for (std::size_t symbol = 0; symbol < alphabet_size; ++symbol) {
        if (counts[symbol] == 0) continue;
        std::uint8_t level = 1;
        while (cube(2 * level + 1) * most < cube(top_halves) * counts[symbol]) ++level;
        levels[symbol] = level;
    }
    return levels;
}

void write_levels(SymbolWriter& out, const SymbolLevels& levels) {
    unsigned first = 0;
    unsigned end = alphabet_size;
    while (first < end && levels[first] == 0) ++first;
    while (first < end && levels[end - 1] == 0) --end;
    out.bits(first < end ? 1 : 0, 1);
    if (first == end) return;
    out.bits(first, symbol_bits);
    out.bits(end - 1, symbol_bits);
    for (unsigned symbol = first; symbol < end; ++symbol) out.bits(levels[symbol], level_bits);
}

}  // namespace

void SymbolWriter::finish(ByteWriter& out) const {
    std::vector<std::uint32_t> counts((context_count_ + 1) * alphabet_size);
    for (const Token& token : tokens_) ++counts[token.context_and_symbol];

    SymbolWriter tables(context_count_, 0);
    std::vector<SymbolRange> ranges;
    ranges.reserve(counts.size());
    for (std::size_t context = 0; context < context_count_; ++context) {
        const SymbolLevels levels = levels_of(std::span(counts).subspan(context * alphabet_size, alphabet_size));
        write_levels(tables, levels);
        const SymbolRanges table = ranges_of(levels);
        ranges.insert(ranges.end(), table.begin(), table.end());
    }
    ranges.push_back({0, probability_total});

    // rANS is last in, first out, so it takes everything backwards.
    std::vector<std::uint32_t> words;
    std::uint64_t state = lowest_state;
    const auto make_room = [&](std::uint64_t limit) {
        if (state < limit) return;
        words.push_back(static_cast<std::uint32_t>(state));
        state >>= 32;
    };
    constexpr std::uint64_t state_limit = lowest_state << 32;
    for (const std::vector<Token>* list : {&tokens_, &std::as_const(tables.tokens_)}) {
        for (auto token = list->rbegin(); token != list->rend(); ++token) {
            make_room(state_limit >> token->bit_count);
            state = state << token->bit_count | token->bits;
            const SymbolRange range = ranges[token->context_and_symbol];
            make_room(state_limit / probability_total * range.size);
            state = (state / range.size << probability_bits) + state % range.size + range.start;
        }
    }
    std::reverse(words.begin(), words.end());
    out(state);
    out.append(std::as_bytes(std::span(words)));
}

}  // namespace terrabake::tbk
