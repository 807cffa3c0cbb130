#include "overlay/marking/legend.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/ground.h"
#include "core/plinth.h"
#include "marked.h"
#include "mesh/base.h"
#include "mesh/outlines.h"
#include "overlay/contours.h"
#include "support/remarks.h"
#include "support/surfaces.h"

namespace terrabake::test {
namespace {

Terrain survey_for_legend(double bearing = 0) {
    Terrain terrain;
    terrain.size = {1, 0.05, 1};
    terrain.place = placed_at_bearing(bearing);
    return terrain;
}

marking::Legend legend_of(const Terrain& terrain, double width, const std::string& title = "Zion") {
    marking::Typesetter typesetter({});
    return lay_out_legend(title, terrain, typesetter, 0.01, width, marking::LegendDetail::full);
}

std::string words_of(const marking::Legend& legend) {
    std::string words;
    for (const auto& text : legend.texts) words += text.words + '|';
    return words;
}

/// In metres of the model.
double bar_length(const marking::Legend& legend) {
    marking::Box bar;
    for (const auto& patch : legend.patches) {
        if (patch.colour != marking::ivory) continue;
        for (const marking::Point& point : patch.polygon) bar.add(point);
    }
    return bar.size().x * legend.em;
}

TEST(Legend, StatesTheScaleAndItsBarIsTrue) {
    Terrain terrain = survey_for_legend();
    const marking::Legend metric = legend_of(terrain, 0.9);
    EXPECT_TRUE(mentions(words_of(metric), {"Zion|", "1:50,000", "Heights \u00D71.5", "|5 km|", "|N|"}));
    EXPECT_NEAR(bar_length(metric), 5000.0 / 50'000, 1e-9);

    Remarks remarks;
    terrain.contours = choose_contours(200 * 0.3048, terrain, nullptr, remarks);
    const marking::Legend imperial = legend_of(terrain, 0.9);
    EXPECT_TRUE(mentions(words_of(imperial), {"Contours 200 ft", "|3 mi|"}));
    EXPECT_NEAR(bar_length(imperial), 3 * 1609.344 / 50'000, 1e-9);
}

TEST(Legend, FitsAnyWidthWithNothingOverlapping) {
    for (const double width : {0.03, 0.12, 0.3, 0.9}) {
        const marking::Legend legend = legend_of(survey_for_legend(1), width, "Zion National Park and its Canyons");
        EXPECT_LE(legend.size.x * legend.em, width);
        std::vector<marking::Box> boxes;
        for (const auto& text : legend.texts) {
            const marking::Box box{text.corner, text.corner + text.block.size * text.scale};
            EXPECT_TRUE((marking::Box{{0, 0}, legend.size}.holds(box.high))) << text.words;
            for (const marking::Box& other : boxes) EXPECT_FALSE(box.meets(other)) << text.words;
            boxes.push_back(box);
        }
    }
}

TEST(Legend, ArrowPointsToTrueNorth) {
    for (const double bearing : {0.0, 0.3, -2.5}) {
        const marking::Point north = marking::true_north(survey_for_legend(bearing)).value();
        EXPECT_NEAR(north.x, -std::sin(bearing), 1e-9);
        EXPECT_NEAR(north.y, -std::cos(bearing), 1e-9);
    }
}

TEST(Legend, ClaimsNothingThatIsNotKnown) {
    Terrain terrain = unmarked(hills(17, 17));
    EXPECT_EQ(words_of(legend_of(terrain, 0.9)), "Zion|");
    Remarks remarks;
    make_markings({.legend = "Zion"}, terrain, remarks);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"no scale bar or north arrow"}));
}

TEST(Legend, StandsOnTheFloorAndNeverBreaksThroughTheGround) {
    const Outline circle = circle_outline(1, 1);
    const std::vector<OutlineRing> rings{{{-0.5, -0.5}, {0.5, -0.4}, {0.4, 0.5}, {0.1, 0.1}, {-0.4, 0.2}}};
    const Outline ragged = polygon_outline({&rings, 1}, 1, 1);
    for (const Outline* outline : {static_cast<const Outline*>(nullptr), &circle, &ragged}) {
        for (const bool has_base : {false, true}) {
            Terrain terrain = unmarked(hills(33, 33), outline);
            terrain.place = placed_at_bearing(0);
            if (has_base) add_base(terrain.geometry, 0.01);
            const Overlays overlays{.legend = "Zion"};
            Remarks remarks;
            const Markings markings = make_markings(overlays, terrain, remarks);
            EXPECT_LE(markings.indices.size() / 3, marking_triangles(overlays, terrain));

            const Ground ground(terrain.geometry);
            double lowest = HUGE_VAL;
            for (const glm::dvec3& point : points_on(markings)) {
                lowest = std::min(lowest, point.y);
                const auto above = ground.at(point.x, point.z);
                ASSERT_TRUE(!above || point.y < above->height);
            }
            EXPECT_NEAR(lowest, floor_height(terrain), 1e-6);
        }
    }
}

}  // namespace
}  // namespace terrabake::test
