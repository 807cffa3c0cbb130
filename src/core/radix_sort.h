// Sorting without comparisons, whose branches no processor can foresee.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace terrabake {

/// A key that rises with the number. Both zeros have the same.
inline std::uint32_t radix_key(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
    return bits ^ (bits >> 31 != 0 ? ~0U : 1U << 31);
}

/// Stable, and rising by `key_of(item)`, a std::uint32_t that should be quick to find.
template <class Item, class KeyOf>
void radix_sort(std::vector<Item>& items, KeyOf key_of) {
    std::uint32_t used_bits = 0;
    for (const Item& item : items) used_bits |= key_of(item);
    std::vector<Item> sorted(items.size());
    for (int shift = 0; shift < static_cast<int>(std::bit_width(used_bits)); shift += 8) {
        std::array<std::uint32_t, 257> starts{};
        for (const Item& item : items) ++starts[(key_of(item) >> shift & 255) + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const Item& item : items) sorted[starts[key_of(item) >> shift & 255]++] = item;
        items.swap(sorted);
    }
}

}  // namespace terrabake
