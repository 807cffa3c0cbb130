#include "tbk/surface/symbols.h"

#include <algorithm>

namespace terrabake::tbk {

SymbolRanges ranges_of(const SymbolLevels& levels) {
    std::uint32_t total_weight = 0;
    std::uint32_t spare = probability_total;
    for (const std::uint32_t level : levels) {
        total_weight += level * level * level;
        spare -= level > 0 ? 1 : 0;
    }
    SymbolRanges ranges;
    std::uint32_t weight = 0;
    std::uint32_t present = 0;
    std::uint32_t start = 0;
    for (std::size_t symbol = 0; symbol < alphabet_size; ++symbol) {
        const std::uint32_t level = levels[symbol];
        if (level == 0) continue;
        weight += level * level * level;
        const std::uint32_t end = ++present + spare * weight / std::max(total_weight, 1U);
        ranges[symbol] = {static_cast<std::uint16_t>(start), static_cast<std::uint16_t>(end - start)};
        start = end;
    }
    return ranges;
}

}  // namespace terrabake::tbk
