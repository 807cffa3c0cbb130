#include "overlay/contours.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/placement.h"
#include "support/remarks.h"
#include "support/surfaces.h"

namespace terrabake::test {
namespace {

/// From 1024 m to 2824 m.
Terrain canyon_to_contour() {
    Terrain terrain;
    terrain.size = {1, 0.054, 1};
    terrain.place = Placement{50'000, 1.5, 1024};
    return terrain;
}

TEST(Contours, LieAtRoundElevations) {
    Terrain terrain = canyon_to_contour();
    Remarks remarks;
    terrain.contours = choose_contours(100, terrain, nullptr, remarks);
    EXPECT_FLOAT_EQ(terrain.contours.spacing, 100 * 1.5 / 50'000);
    EXPECT_NEAR(elevation_at(*terrain.place, terrain.contours.origin), 1000, 1e-3);
    EXPECT_EQ(format_interval(contour_interval(terrain)), "100 m");
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST(Contours, KeepFeetAndMakeRoundNumbersBold) {
    Terrain terrain = canyon_to_contour();
    Remarks remarks;
    terrain.contours = choose_contours(250 * 0.3048, terrain, nullptr, remarks);
    EXPECT_EQ(format_interval(contour_interval(terrain)), "250 ft");
    EXPECT_EQ(terrain.contours.bold_every, 4U);
    EXPECT_NEAR(elevation_at(*terrain.place, terrain.contours.origin) / 0.3048, 3000, 1e-2);
}

TEST(Contours, AutomaticIntervalIsWiderOnRoughLand) {
    Remarks gentle;
    Remarks rough;
    const Heightfield ridges =
        sample_surface(257, 257, [](double x, double) { return 0.027 * (1 + std::sin(90 * x)); });
    choose_contours({}, canyon_to_contour(), nullptr, gentle);
    choose_contours({}, canyon_to_contour(), &ridges, rough);
    EXPECT_EQ(inferred(gentle, "contours"), "100 (--contours)");
    EXPECT_EQ(inferred(rough, "contours"), "250 (--contours)");
}

TEST(Contours, AreOfTheModelWhereThereIsNoPlace) {
    Terrain terrain;
    terrain.size = {1, 0.15, 1};
    Remarks remarks;
    EXPECT_EQ(choose_contours(0.01, terrain, nullptr, remarks), (Contours{0.01F, 0, 5}));
    EXPECT_EQ(choose_contours({}, terrain, nullptr, remarks).spacing, 0.005F);
    choose_contours(100, terrain, nullptr, remarks);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"draws no line", "no real elevations", "15 cm", "5 mm"}));
}

TEST(Contours, TooFineAreWarnedOfAndThenRefused) {
    Remarks remarks;
    choose_contours(2, canyon_to_contour(), nullptr, remarks);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"too close", "100 m"}));
    EXPECT_TRUE(mentions(error_from([&] { choose_contours(0.01, canyon_to_contour(), nullptr, remarks); }),
                         {"--contours 1 cm", "2,000 lines", "100 m"}));
}

}  // namespace
}  // namespace terrabake::test
