#include "core/radix_sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/random.h"

namespace terrabake {
namespace {

TEST(RadixSort, AgreesWithAStableSortOnNumbersOfEverySignAndSize) {
    std::vector<std::pair<float, int>> items{{0.0F, 0}, {-0.0F, 1}, {0.0F, 2}, {INFINITY, 3}, {-INFINITY, 4}};
    for (int i = 5; i < 5000; ++i) {
        const float whole = std::floor(40 * random_unit(i, 0)) - 20;
        items.emplace_back(std::ldexp(whole, static_cast<int>(hash_of(i) % 240) - 140), i);
    }
    std::vector<std::pair<float, int>> expected = items;
    std::ranges::stable_sort(expected, {}, &std::pair<float, int>::first);

    radix_sort(items, [](const std::pair<float, int>& item) { return radix_key(item.first); });
    EXPECT_EQ(items, expected);
}

}  // namespace
}  // namespace terrabake
