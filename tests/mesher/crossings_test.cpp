#include "mesh/adaptive/crossings.h"

#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "core/random.h"

namespace terrabake::adaptive {
namespace {

TEST(Crossings, ManyEdgesAtOnceMeetWhatEachDoesAlone) {
    const Heightfield field{31, 29, 1, 1, std::vector<float>(std::size_t{31} * 29)};
    const Samples samples(field);
    const Point centre{14, 15};
    std::vector<Edge> edges;
    for (int z = 3; z <= 27; ++z) {
        for (int x = 2; x <= 26; ++x)
            edges.insert(edges.end(), {{centre, {x, z}}, {{x, z}, centre, hash_of(x, z) % 4 != 0}});
    }

    for (const int count : {1, 3, 16, 20}) {
        std::multiset<std::tuple<int, const float*, const float*, float, float, float>> alone, together;
        for (int first = 0; first + count <= std::ssize(edges); first += count) {
            const auto note = [first](auto& found, int i, const Crossing& c) {
                found.emplace(first + i, c.before, c.after, c.fraction, c.steps, c.length);
            };
            for_each_crossing(
                samples, count, [&](int i) { return edges[first + i]; },
                [&](int i, const Crossing& c) { note(together, i, c); });
            for (int i = 0; i < count; ++i) {
                const auto& [from, to, is_wanted] = edges[first + i];
                if (is_wanted) for_each_crossing(samples, from, to, [&](const Crossing& c) { note(alone, i, c); });
            }
        }
        EXPECT_GT(alone.size(), edges.size());
        EXPECT_TRUE(alone == together) << count;
    }
}

}  // namespace
}  // namespace terrabake::adaptive
