#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/random.h"
#include "mesh/adaptive/fan_scan.h"
#include "mesh/adaptive/instruction_set.h"
#include "mesh/adaptive/site_scan.h"
#include "support/surfaces.h"

namespace terrabake::adaptive {
namespace {

constexpr Point hub{200, 200, 0.07F};
constexpr Interval any_height{-100, 100};

Heightfield speckled_hills() {
    Heightfield field = test::hills(401, 401);
    for (std::size_t i = 0; i < field.heights.size(); ++i) field.heights[i] += 0.01F * random_unit(i);
    return field;
}

bool is_upright(const Point& centre, const Ring& ring) {
    for (int i = 0; i < ring.edges(); ++i) {
        if (doubled_area(centre, ring[i], ring[i + 1]) <= 0) return false;
    }
    return true;
}

// Of 3 to 40 points, from 3 to 190 cells away. It may be concave.
Ring random_ring(const Samples& samples, int seed) {
    Ring ring;
    for (int attempt = 0; attempt == 0 || !is_upright(hub, ring); ++attempt) {
        const double reach = 3 * std::pow(63, random_unit(seed, attempt, 0));
        const int count = 3 + static_cast<int>(38 * std::pow(random_unit(seed, attempt, 1), 3));
        ring.assign(true, [&](auto add) {
            for (int i = 0; i < count; ++i) {
                const double angle = seed + 2 * std::numbers::pi * (i + 0.4 * random_unit(seed, attempt, i, 0)) / count;
                const double radius = reach * (0.5 + 0.5 * random_unit(seed, attempt, i, 1));
                const int x = hub.x + static_cast<int>(std::lround(radius * std::cos(angle)));
                const int z = hub.z + static_cast<int>(std::lround(radius * std::sin(angle)));
                add(pair_of(x, z), samples.at(x, z));
            }
        });
    }
    return ring;
}

// The centre's heights that keep one sample within the bound, worked out with no code in common with the scans.
void narrow_by(const Point& sample, const Point& centre, const Ring& ring, double bound, Interval& heights) {
    for (int i = 0; i < ring.edges() && !same_place(sample, centre); ++i) {
        const double a = doubled_area(sample, ring[i], ring[i + 1]);
        const double b = doubled_area(centre, sample, ring[i + 1]);
        const double c = doubled_area(centre, ring[i], sample);
        if (a <= 0 || b < 0 || c < 0) continue;
        const auto height_for = [&](double y) { return (y * (a + b + c) - b * ring[i].y - c * ring[i + 1].y) / a; };
        heights.narrow(static_cast<float>(height_for(sample.y - bound)),
                       static_cast<float>(height_for(sample.y + bound)));
    }
}

Interval true_heights(const Samples& samples, const Ring& ring, double bound) {
    Interval heights = any_height;
    for (int z = ring.box().top; z <= ring.box().bottom; ++z) {
        for (int x = ring.box().left; x <= ring.box().right; ++x)
            narrow_by(samples.under({x, z}), hub, ring, bound, heights);
    }
    return heights;
}

class FanScan : public testing::TestWithParam<InstructionSet> {
protected:
    void SetUp() override {
        if (GetParam() > widest_instruction_set()) GTEST_SKIP() << "this processor lacks it";
        instruction_set = GetParam();
    }
    void TearDown() override { instruction_set = widest_instruction_set(); }

    const Heightfield field = speckled_hills();
    const Samples samples{field};
};

TEST_P(FanScan, FindsTheHeightsThatKeepEverySample) {
    constexpr float bound = 0.3F;
    for (int seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        const Ring ring = random_ring(samples, seed);
        const Interval expected = true_heights(samples, ring, bound);
        const Interval found = centre_heights(samples, {hub, ring}, bound, any_height).heights;
        // It may err on the safe side, by the bits that name a witness.
        const float slack = 0.004F * (expected.high - expected.low);
        EXPECT_NEAR(found.low, expected.low + slack / 2, slack / 2 + 1e-6);
        EXPECT_NEAR(found.high, expected.high - slack / 2, slack / 2 + 1e-6);
        const Interval exact = fan_cost(samples, {hub, ring}, bound, any_height, {Power::second, 1}).heights;
        EXPECT_NEAR(exact.low, expected.low, 1e-5);
        EXPECT_NEAR(exact.high, expected.high, 1e-5);
    }
}

TEST_P(FanScan, ItsWitnessesAloneShowThatThereIsNoHeight) {
    constexpr float bound = 0.002F;
    int failures = 0;
    for (int seed = 0; seed < 60; ++seed) {
        const Ring ring = random_ring(samples, seed);
        const CentreHeights found = centre_heights(samples, {hub, ring}, bound, any_height);
        if (!found.heights.empty() || ring.box().extent() > 120) continue;
        ++failures;
        Interval heights = any_height;
        for (const Point& witness : found.witnesses) narrow_by(witness, hub, ring, bound, heights);
        EXPECT_TRUE(heights.empty()) << seed;
    }
    EXPECT_GT(failures, 30);
}

TEST_P(FanScan, EachSiteKeepsTheHeightsThatItsWitnessesLeave) {
    constexpr float bound = 0.02F;
    const Plan plan(1, 1);
    const std::array ends{samples.under({199, 200}), samples.under({201, 201})};
    for (int seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        const Ring ring = random_ring(samples, seed);
        Sites sites{};
        const int best =
            open_sites(sites, {ends[0], ends[1], {1, 1, 399, 399}, any_height}, samples, plan, ring, bound);
        for (int site = 0; site < Sites::count; ++site) {
            const Point own = samples.under(sites.point(site));
            ASSERT_EQ(sites.slivers[site] != Sites::folded, is_upright(own, ring));
            if (sites.slivers[site] == Sites::folded) continue;
            Interval expected{own.y - bound, own.y + bound};
            for (const Point& end : ends) narrow_by(end, own, ring, bound, expected);
            EXPECT_NEAR(sites.low[site], expected.low, 1e-5);
            EXPECT_NEAR(sites.high[site], expected.high, 1e-5);
            if (sites.slivers[site] > 0 || expected.empty()) continue;
            ASSERT_GE(best, 0);
            EXPECT_GE(sites.high[best] - sites.low[best], expected.high - expected.low - 1e-5);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, FanScan,
                         testing::Values(InstructionSet::baseline, InstructionSet::sse4, InstructionSet::avx2,
                                         InstructionSet::avx512));

}  // namespace
}  // namespace terrabake::adaptive
