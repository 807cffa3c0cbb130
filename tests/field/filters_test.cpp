#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <functional>
#include <numbers>

#include "field/deterrace.h"
#include "field/resample.h"
#include "field/summary.h"
#include "field/voids.h"
#include "support/surfaces.h"

namespace terrabake::test {
namespace {

double tilted(double x, double z) {
    return 1 + 0.5 * x - 0.25 * z;
}

// The largest, `margin` samples or more from the rim. NaN counts as infinite.
double worst_miss(const Heightfield& field, const std::function<double(double, double)>& truth, int margin = 0) {
    double worst = 0;
    for (int row = margin; row < field.rows - margin; ++row) {
        for (int column = margin; column < field.columns - margin; ++column) {
            const double miss = std::abs(field.at(column, row) - truth(field.x_of(column), field.z_of(row)));
            worst = std::isnan(miss) ? INFINITY : std::max(worst, miss);
        }
    }
    return worst;
}

// The largest second difference along X.
double sharpest_bend(const Heightfield& field, int margin = 1) {
    double sharpest = 0;
    for (int row = 0; row < field.rows; ++row) {
        for (int i = margin; i < field.columns - margin; ++i) {
            sharpest = std::max<double>(sharpest,
                                        std::abs(field.at(i - 1, row) - 2 * field.at(i, row) + field.at(i + 1, row)));
        }
    }
    return sharpest;
}

Heightfield with_voids(Heightfield field, const std::function<bool(int, int)>& is_void) {
    for (int i = 0; i < field.columns * field.rows; ++i) {
        if (is_void(i % field.columns, i / field.columns)) field.heights[i] = NAN;
    }
    return field;
}

TEST(Resample, KeepsAPlaneUpToItsRim) {
    for (const auto& [columns, rows] : {std::pair(2, 2), {3, 200}, {17, 9}, {66, 40}, {68, 42}, {300, 5}, {211, 133}}) {
        EXPECT_LT(worst_miss(resample(sample_surface(67, 41, tilted), columns, rows), tilted), 1e-6) << columns;
        EXPECT_LT(worst_miss(resample(sample_surface(2, 2, tilted), columns, rows), tilted), 1e-6) << columns;
    }
}

TEST(Resample, LeavesAnUnchangedGridWhereItIs) {
    Heightfield field = hills(20, 10);
    const float* heights = field.heights.data();
    EXPECT_EQ(resample(std::move(field), 20, 10).heights.data(), heights);
}

TEST(Resample, EnlargesSmoothlyThroughTheSamples) {
    const auto wave = [](double x, double z) { return std::sin(4 * std::numbers::pi * x) + z; };
    const Heightfield coarse = sample_surface(33, 33, wave);
    const Heightfield fine = resample(coarse, 257, 257);
    for (int i = 0; i < 33 * 33; ++i) ASSERT_EQ(fine.at(i % 33 * 8, i / 33 * 8), coarse.heights[i]);
    // Straight lines between the samples would miss by 0.019, and bend eight times as sharply as the wave.
    EXPECT_LT(worst_miss(fine, wave), 0.004);
    EXPECT_LT(sharpest_bend(fine), 1.5 * sharpest_bend(sample_surface(257, 257, wave)));
}

TEST(Resample, DoesNotRingAtACliff) {
    for (const int columns : {7, 23, 49, 51, 333}) {
        const Heightfield field =
            resample(sample_surface(50, 4, [](double x, double) { return x > 0.03 ? 1 : 0; }), columns, 9);
        EXPECT_EQ(summarise_heights(field).lowest, 0);
        EXPECT_EQ(summarise_heights(field).highest, 1);
        for (int i = 1; i < columns; ++i) EXPECT_GE(field.at(i, 4), field.at(i - 1, 4) - 1e-6) << columns;
    }
}

TEST(Resample, ShrinksWithoutAliasing) {
    // The new grid has 40 cells, and so holds at most 20 waves.
    for (const double waves : {31.0, 39.0, 47.0, 83.0, 161.0}) {
        const auto ripple = [&](double x, double z) {
            return (std::sin(2 * std::numbers::pi * waves * x) + std::sin(2 * std::numbers::pi * waves * z)) / 2;
        };
        EXPECT_LT(worst_miss(
                      resample(sample_surface(401, 401, ripple), 41, 41), [](double, double) { return 0; }, 1),
                  0.05)
            << waves;
    }
    const auto swell = [](double x, double) { return std::sin(6 * std::numbers::pi * x); };
    EXPECT_LT(worst_miss(resample(sample_surface(401, 401, swell), 41, 41), swell), 0.02);
}

TEST(Blur, DampsAWaveAsAGaussianDoesAndKeepsAPlane) {
    for (const double sigma : {0.8, 3.0, 25.0}) {
        const double rate = 600 / sigma;
        const auto wave = [&](double x, double) { return std::sin(rate * x); };
        const Heightfield blurred = blur(sample_surface(601, 3, wave), sigma);
        for (int i = 100; i <= 500; ++i)
            ASSERT_NEAR(blurred.at(i, 1), std::exp(-0.5) * wave(blurred.x_of(i), 0), 0.005) << sigma;
    }
    for (const double sigma : {1e-3, 0.5, 4.0, 30.0, 1e9}) {
        EXPECT_LT(worst_miss(blur(sample_surface(90, 33, tilted), sigma), tilted), 1e-5) << sigma;
    }
}

TEST(FillVoids, SpansAHoleOfAnySizeAsAMembrane) {
    // Both of its terms satisfy Laplace's equation, so the rim of a hole decides all of it.
    const auto saddle = [](double x, double z) { return tilted(x, z) + x * x - z * z; };
    const Heightfield whole = sample_surface(203, 150, saddle);
    const std::vector<std::function<bool(int, int)>> holes{
        [](int x, int z) { return x == 7 && z == 9; },
        [](int x, int z) { return std::hypot(x - 90, z - 70) < 55; },
        [](int x, int z) { return x > 0 && z > 0 && x < 202 && z < 149; },
        [](int x, int z) { return x > 0 && z > 0 && x < 202 && z < 149 && random_unit(x, z) < 0.99; },
    };
    for (const auto& hole : holes) {
        Heightfield field = with_voids(whole, hole);
        fill_voids(field);
        EXPECT_LT(worst_miss(field, saddle), 1e-3);
        for (int i = 0; i < 203 * 150; ++i) ASSERT_TRUE(hole(i % 203, i / 203) || field.heights[i] == whole.heights[i]);
    }
}

TEST(FillVoids, NeedsOnlyOneSampleOrOneRow) {
    Heightfield lone = with_voids(sample_surface(77, 130, tilted), [](int x, int z) { return x != 76 || z != 3; });
    const float known = lone.at(76, 3);
    fill_voids(lone);
    EXPECT_EQ(worst_miss(lone, [&](double, double) { return known; }), 0);

    Heightfield row{1001, 1, 1, 1, std::vector<float>(1001, NAN)};
    row.heights.front() = 0;
    row.heights.back() = 1000;
    fill_voids(row);
    for (int i = 0; i <= 1000; ++i) ASSERT_NEAR(row.heights[i], i, 5);
}

TEST(Deterrace, TurnsStepsOfAnyWidthIntoSlopesWithinHalfALevel) {
    for (const double levels : {10.0, 25.0, 110.0}) {
        const auto truth = [&](double x, double z) { return levels * (x + 0.3 * z + 0.2 * z * z); };
        const Heightfield stored = sample_surface(200, 80, [&](double x, double z) { return std::round(truth(x, z)); });
        Heightfield field = stored;
        deterrace(field, 1);
        double squares = 0;
        for (int i = 0; i < 200 * 80; ++i) {
            ASSERT_LT(std::abs(field.heights[i] - stored.heights[i]), 0.499);
            const int row = i / 200;
            squares += std::pow(field.heights[i] - truth(field.x_of(i % 200), field.z_of(row)), 2);
        }
        // Rounding alone has an RMS error of 0.29, and steps that bend by a whole level. The outermost terraces
        // have no contour beyond them to aim at, and stay level.
        EXPECT_LT(std::sqrt(squares / (200 * 80)), 0.29 / 2) << levels;
        EXPECT_LT(sharpest_bend(field, 30), 0.1) << levels;
    }
}

TEST(Deterrace, FindsTheLevelOfWidenedAndOfFloatingHeights) {
    const auto steps = [](double step) {
        return sample_surface(64, 2, [&](double x, double) { return step * std::round(40 * x + 20); });
    };
    EXPECT_EQ(terrace_level(steps(3), 1), 1);
    EXPECT_EQ(terrace_level(steps(257), 1), 257);
    EXPECT_NEAR(terrace_level(steps(1.0 / 255), 0), 1.0 / 255, 1e-7);
    EXPECT_EQ(terrace_level(Heightfield{2, 2, 1, 1, {0, 0, 0.5, 1}}, 0), 0);
}

TEST(Filters, GiveTheSameBitsOnAnyNumberOfThreads) {
    const auto run = [](int threads) {
        return tbb::task_arena(threads).execute([] {
            Heightfield field = with_voids(hills(300, 200), [](int x, int z) { return (x / 40 + z / 30) % 3 == 0; });
            fill_voids(field);
            deterrace(field, 1e-3);
            return resample(blur(std::move(field), 1.5), 123, 345).heights;
        });
    };
    EXPECT_TRUE(run(1) == run(2));
}

}  // namespace
}  // namespace terrabake::test
