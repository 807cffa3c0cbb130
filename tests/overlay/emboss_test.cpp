#include "overlay/emboss.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "marked.h"
#include "mesh/outlines.h"
#include "overlay/marking/gullies.h"
#include "support/remarks.h"
#include "support/surfaces.h"

namespace terrabake::test {
namespace {

constexpr double embossed_rise = 0.002;

Heightfield ramp_to_emboss(int side) {
    return sample_surface(side, side, [](double x, double) { return 0.1 * (x + 0.5); });
}

/// How far each sample of the ramp rose.
Heightfield embossed_on_ramp(int side, const Overlays& overlays, const Contours& contours, Remarks& remarks,
                             const Outline* outline = nullptr) {
    const Heightfield before = ramp_to_emboss(side);
    Heightfield field = before;
    Terrain terrain;
    terrain.size = {1, 0.1, 1};
    terrain.contours = contours;
    const double highest = emboss(field, embossed_rise, overlays, terrain, outline, remarks);
    EXPECT_EQ(highest, std::ranges::max(field.heights));
    for (std::size_t i = 0; i < field.heights.size(); ++i) field.heights[i] -= before.heights[i];
    return field;
}

TEST(Emboss, RaisesARouteAndNothingElse) {
    Remarks remarks;
    const Heightfield rise = embossed_on_ramp(201, route_along({{-2, 0.1}, {0.2, 0.1}}), {}, remarks);
    EXPECT_NEAR(rise.height_at(-0.5, 0.1), embossed_rise, 1e-6);
    EXPECT_NEAR(rise.height_at(0.1, 0.1), embossed_rise, 1e-6);
    EXPECT_EQ(rise.height_at(0.1, 0.12), 0);
    EXPECT_EQ(rise.height_at(0.1, -0.1), 0);
    EXPECT_EQ(rise.height_at(0.22, 0.1), 0);
}

TEST(Emboss, RaisesContoursWhereTheyLie) {
    Remarks remarks;
    const Heightfield rise = embossed_on_ramp(201, {}, {0.01F, 0, 5}, remarks);
    for (const double x : {-0.4, 0.0, 0.3}) {
        EXPECT_NEAR(rise.height_at(x, 0.2), embossed_rise, 1e-6);
        EXPECT_EQ(rise.height_at(x + 0.05, 0.2), 0);
    }
}

TEST(Emboss, LettersReadUprightFromTheFrontAndStayInsideTheOutline) {
    const Outline circle = circle_outline(1, 1);
    const Overlays overlays{.files = {{.points = {{{0.42, 0}, "L"}}}}, .letter_height = 0.06};
    Remarks remarks;
    const Heightfield rise = embossed_on_ramp(301, overlays, {}, remarks, &circle);
    marking::Box ink;
    marking::Point sum(0);
    double count = 0;
    for (int i = 0; i < 301 * 301; ++i) {
        const marking::Point point(rise.x_of(i % 301), rise.z_of(std::floor(i / 301.0)));
        if (rise.heights[i] < embossed_rise / 2 || glm::distance(point, marking::Point(0.42, 0)) < 0.04) continue;
        ASSERT_LT(glm::length(point), 0.5);
        ink.add(point);
        sum += point;
        ++count;
    }
    EXPECT_NEAR(ink.size().y, 0.06, 0.008);
    // The weight of an L is at its lower left.
    EXPECT_LT(sum.x / count, (ink.low.x + ink.high.x) / 2 - 0.003);
    EXPECT_GT(sum.y / count, (ink.low.y + ink.high.y) / 2 + 0.003);
}

TEST(Emboss, GulliesUnderLettersAreFilled) {
    Heightfield field = ramp_to_emboss(41);
    const Heightfield ramp = field;
    for (int row = 0; row < 41; ++row) field.at(20, row) -= 0.02F;
    marking::fill_gullies(field, {{12, 12}, {28, 28}}, 4);
    EXPECT_NEAR(field.at(20, 20), ramp.at(20, 20), 0.003);
    EXPECT_NEAR(field.at(27, 20), ramp.at(27, 20), 1e-6);
    EXPECT_EQ(field.at(20, 5), ramp.at(20, 5) - 0.02F);
}

TEST(Emboss, AdvisesAResolutionThatIsEnough) {
    const Overlays overlays{.legend = "Zion", .letter_height = 0.03};
    Remarks coarse;
    embossed_on_ramp(51, overlays, {}, coarse);
    const std::string warning = warnings_of(coarse);
    ASSERT_TRUE(mentions(warning, {"2 cm apart", "--resolution "}));
    const double advised = std::stod(warning.substr(warning.find("--resolution ") + 13));

    EXPECT_NEAR(emboss_resolution(1, overlays.letter_height), advised, 0.01 * advised);

    Remarks fine;
    const Heightfield rise = embossed_on_ramp(static_cast<int>(100 * advised) + 1, overlays, {}, fine);
    EXPECT_EQ(warnings_of(fine), "");
    EXPECT_GE(std::ranges::min(rise.heights), 0);
    EXPECT_GE(std::ranges::max(rise.heights), embossed_rise);
}

TEST(Emboss, SaysWhenTheMeshLosesIt) {
    Terrain terrain;
    Remarks remarks;
    terrain.max_error = embossed_rise / 5;
    check_embossed_mesh(terrain, embossed_rise, remarks);
    EXPECT_EQ(warnings_of(remarks), "");
    terrain.max_error = embossed_rise;
    check_embossed_mesh(terrain, embossed_rise, remarks);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--max-error 0.4mm"}));
}

}  // namespace
}  // namespace terrabake::test
