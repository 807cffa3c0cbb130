#include "tbk/encode/symbol_writer.h"

#include <algorithm>
#include <span>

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

}  // namespace

void SymbolWriter::finish(ByteWriter& out) const {
    std::vector<std::uint32_t> counts(context_count_ * alphabet_size);
    for (const std::uint16_t token : tokens_) ++counts[token];

    BitList plain;
    std::vector<SymbolRanges> ranges(context_count_);
    for (std::size_t context = 0; context < context_count_; ++context) {
        const SymbolLevels levels = levels_of(std::span(counts).subspan(context * alphabet_size, alphabet_size));
        unsigned first = 0;
        unsigned end = alphabet_size;
        while (first < end && levels[first] == 0) ++first;
        while (first < end && levels[end - 1] == 0) --end;
        plain.put(first < end ? 1 : 0, 1);
        if (first == end) continue;
        plain.put(first, symbol_bits);
        plain.put(end - 1, symbol_bits);
        for (unsigned symbol = first; symbol < end; ++symbol) plain.put(levels[symbol], level_bits);
        ranges[context] = ranges_of(levels);
    }
    for (const std::uint32_t word : plain_.words) plain.put(word, 32);
    plain.put(static_cast<std::uint32_t>(plain_.pending), plain_.pending_count);
    const std::size_t plain_bytes = 4 * plain.words.size() + (plain.pending_count + 7) / 8;
    plain.words.push_back(static_cast<std::uint32_t>(plain.pending));

    // rANS is last in, first out, so it takes the symbols backwards and fills its words from the end.
    std::vector<std::uint16_t> words(tokens_.size() + 1);
    std::size_t free_word = tokens_.size();
    std::uint32_t state = lowest_state;
    for (auto token = tokens_.rbegin(); token != tokens_.rend(); ++token) {
        const SymbolRange range = ranges[*token / alphabet_size][*token % alphabet_size];
        const std::uint32_t spills = state >> (32 - probability_bits) >= range.size ? 1 : 0;
        words[free_word] = static_cast<std::uint16_t>(state);
        free_word -= spills;
        state >>= 16 * spills;
        state = (state / range.size << probability_bits) + state % range.size + range.start;
    }
    out(state);
    out.list(std::span(words).subspan(free_word + 1));
    out.list(std::as_bytes(std::span(plain.words)).first(plain_bytes));
}

}  // namespace terrabake::tbk
