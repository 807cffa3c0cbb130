#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/colour.h"
#include "core/triangle_budget.h"
#include "field/sun_shadow.h"
#include "preview/overlaid.h"
#include "write/preview/preview.h"

namespace terrabake {
namespace {

Image colour_map(const Terrain& terrain, int side) {
    return render_preview(terrain, {.width = side, .height = side, .mode = ViewMode::colour});
}

/// 'r', 'g' or 'b'.
char hue_of(const Rgba8& pixel) {
    return "rgb"[std::max_element(pixel.begin(), pixel.begin() + 3) - pixel.begin()];
}

TEST(ColourMode, ShowsTheDrapeTexelForPixelAndTheLayersWhereItHasNoData) {
    Terrain terrain = test::red_ramp();
    terrain.drape = test::half_drape(32);
    const Image map = colour_map(terrain, 32);
    for (int i = 0; i < 32 * 32; ++i) {
        const Rgba8 draped = i % 32 < 16 ? Rgba8{0, 255, 0, 255} : Rgba8{0, 0, 255, 255};
        const Rgba8 expected = i / 32 < 16 ? draped : Rgba8{srgb_byte(0.5F), 0, 0, 255};
        for (int channel = 0; channel < 3; ++channel) ASSERT_NEAR(map.pixels[i][channel], expected[channel], 3) << i;
    }
}

TEST(Drape, ACliffHasTheColourOfItsOwnPlaceAndLevelGroundThePictures) {
    Terrain terrain = test::red_land(65, [](double, double z) { return z < -0.25 ? 0.8 : 0; });
    terrain.drape = test::half_drape(32);
    const Image wall = render_preview(terrain, {.width = 16,
                                                .height = 32,
                                                .azimuth = 180,
                                                .elevation = 0,
                                                .distance = 1.2F,
                                                .target = glm::vec3(0.25, 0.4, -0.25)});
    for (const Rgba8& pixel : wall.pixels) ASSERT_TRUE(pixel[2] > 100 && pixel[0] + pixel[1] < 10);

    terrain = test::red_land(3, [](double, double) { return 0; });
    terrain.drape =
        mipmapped_texture(test::painted(4, 4, [](int, int) { return test::grey(132); }), TextureFormat::bc1_srgb);
    for (const float sun : {15.0F, 80.0F}) {
        const Rgba8 lit = render_preview(terrain, {.width = 9, .height = 9, .sun_elevation = sun}).at(4, 4);
        for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(lit[channel], 136, 8);
    }
}

TEST(WaterLook, TheShoreIsTheMapsLineAndDepthDarkensWithoutReachingBlack) {
    const Terrain terrain = test::flooded_ramp();
    const Image map = colour_map(terrain, 127);
    for (int x = 0; x < 127; ++x) {
        if (x != 63) {
            ASSERT_EQ(hue_of(map.at(x, 60)) == 'r', x > 63) << x;
        }
    }
    // The shore halves that pixel.
    EXPECT_NEAR(linear_of_byte(map.at(63, 60)[2]), linear_of_byte(map.at(62, 60)[2]) / 2, 0.06);
    EXPECT_GT(map.at(58, 60)[1], map.at(4, 60)[1] + 40);
    EXPECT_GT(map.at(0, 60)[2], 60);
}

TEST(WaterLook, ItsTrianglesHideTheBedButNotLowLandBeyondTheShore) {
    Terrain terrain = test::flooded_ramp();
    ViewOptions options{.width = 9,
                        .height = 9,
                        .azimuth = 180,
                        .elevation = 0,
                        .distance = 0.05F,
                        .target = glm::vec3(-0.4, 0.07, 0.5)};
    EXPECT_EQ(hue_of(render_preview(terrain, options).at(4, 4)), 'b');

    // Seen at a slant through where the triangles would be, a polder shows its own ground, further off.
    terrain.geometry = test::red_land(5, [](double, double) { return 0; }).geometry;
    terrain.drape = test::half_drape(32);
    options.elevation = 20;
    options.target = glm::vec3(0.2, 0.1, 0.1);
    EXPECT_EQ(render_preview(terrain, options).at(4, 4)[0], 0);
}

TEST(WaterLook, GlintsTowardsTheSun) {
    const auto brightness = [](float azimuth) {
        const Image picture = render_preview(test::flooded_ramp(), {.width = 5,
                                                                    .height = 5,
                                                                    .azimuth = azimuth,
                                                                    .elevation = 28,
                                                                    .field_of_view = 5,
                                                                    .target = glm::vec3(-0.3, 0.1, 0)});
        return picture.at(2, 2)[0];
    };
    EXPECT_GT(brightness(238 - 180), brightness(238) + 60);
}

TEST(ContourLook, LinesLieAtTheirHeightsAndStayThinCloseUp) {
    Terrain terrain = test::red_ramp();
    terrain.contours = {.spacing = 0.02F, .origin = 0.101F, .bold_every = 5};
    const Image map = colour_map(terrain, 100);
    const int bare = srgb_byte(0.5F);
    for (int x = 0; x < 100; ++x) {
        if (x % 10 == 0) {
            ASSERT_LT(map.at(x, 50)[0], bare - 25) << x;
        }
        if (x % 10 > 1 && x % 10 < 9) {
            ASSERT_EQ(map.at(x, 50)[0], bare) << x;
        }
    }
    EXPECT_LT(map.at(50, 50)[0], map.at(60, 50)[0] - 15);

    const Image close = render_preview(
        terrain,
        {.width = 100, .height = 1, .mode = ViewMode::colour, .distance = 1e-4F, .target = glm::vec3(0.105, 0, 0)});
    const auto dark = std::ranges::count_if(close.pixels, [&](const Rgba8& pixel) { return pixel[0] < bare - 5; });
    EXPECT_TRUE(dark >= 1 && dark <= 4) << dark;
}

TEST(ContourLook, CrowdedLinesLevelGroundAndWaterAreLeftAlone) {
    Terrain crowded = test::red_ramp();
    const Image bare = colour_map(crowded, 40);
    crowded.contours = {.spacing = 0.0011F};
    EXPECT_TRUE(colour_map(crowded, 40).pixels == bare.pixels);

    Terrain level = test::red_land(3, [](double, double) { return 0; });
    level.contours = {.spacing = 0.01F};
    EXPECT_TRUE(colour_map(level, 40).pixels == bare.pixels);

    Terrain flooded = test::flooded_ramp();
    const Image plain_water = colour_map(flooded, 100);
    flooded.contours = {.spacing = 0.02F};
    const Image lined = colour_map(flooded, 100);
    for (int x = 0; x < 49; ++x) ASSERT_EQ(lined.at(x, 50), plain_water.at(x, 50));
    EXPECT_NE(lined.at(70, 50), plain_water.at(70, 50));
}

TEST(MarkingLook, ALabelReadsTheSameFromEverySideWithASharpEdge) {
    Terrain terrain = test::red_ramp();
    terrain.markings = test::square_label({0, 0.5, 0});
    for (const auto& [azimuth, elevation] : {std::pair{0.0F, 0.0F}, {100, 40}, {230, 90}}) {
        const Image picture = render_preview(terrain, {.width = 64,
                                                       .height = 64,
                                                       .azimuth = azimuth,
                                                       .elevation = elevation,
                                                       .distance = 0.3F,
                                                       .target = glm::vec3(0, 0.5, 0)});
        for (const int y : {0, 63}) {
            EXPECT_EQ(picture.at(29, y), (Rgba8{0, 255, 0, 255}));
            EXPECT_EQ(picture.at(34, y), (Rgba8{0, 0, 255, 255}));
        }
    }
    const LabelAxes tilted = label_axes(glm::normalize(glm::vec3(1, 0.5, 0)), {0, 0, 1});
    EXPECT_EQ(tilted.up, glm::vec3(0, 1, 0));
}

TEST(MarkingLook, TheDefaultViewHoldsTheLabels) {
    Terrain terrain = test::red_ramp();
    terrain.markings = test::square_label({0.7, 0.9, 0});
    const Image picture = render_preview(terrain, {.width = 80, .height = 50});
    const auto inked = std::ranges::find(picture.pixels, Rgba8{0, 255, 0, 255});
    ASSERT_NE(inked, picture.pixels.end());
    EXPECT_GE(inked - picture.pixels.begin(), 80);
}

TEST(MarkingLook, ARouteThatLiesInTheGroundWinsEverywhere) {
    Terrain terrain = test::red_ramp();
    for (const auto& [x, z] : {std::pair{-0.4F, -0.4F}, {-0.4F, 0.4F}, {0.4F, 0.4F}, {0.4F, -0.4F}}) {
        terrain.markings.vertices.push_back({.position = {x, 0.1F + 0.2F * x, z}, .ink = {0, 255, 0, 255}});
    }
    terrain.markings.indices = {0, 1, 2, 0, 2, 3};
    for (const Rgba8& pixel : render_preview(terrain, {.width = 40, .height = 40, .distance = 0.4F}).pixels) {
        ASSERT_EQ(pixel, (Rgba8{0, 255, 0, 255}));
    }
}

TEST(TriangleBudget, GrassGivesWayToOverlaysAndToNothingElse) {
    Terrain terrain = test::red_ramp();
    terrain.grass.indices.resize(15);
    terrain.grass.instances.resize(100);
    EXPECT_EQ(tufts_within(600, terrain, 68), 100);
    EXPECT_EQ(tufts_within(600, terrain, 69), 99);
    EXPECT_EQ(tufts_within(100, terrain, 50), 90);
    EXPECT_EQ(tufts_within(100, terrain, 5000), 0);
}

TEST(OutlineShadows, FollowTheShapeAndLeaveNoFringe) {
    const Terrain terrain = test::red_triangle();
    const FloorShadow shadow = floor_shadow(terrain);
    const auto dark_at = [&](double x, double z) {
        const auto texel = [&](double at) { return static_cast<int>((at / shadow.side + 0.5) * shadow.picture.width); };
        return shadow.picture.at(texel(x), texel(z))[0];
    };
    EXPECT_EQ(dark_at(-0.2, -0.2), 255);
    EXPECT_NEAR(dark_at(0, 0), 210, 25);
    EXPECT_EQ(dark_at(0.3, 0.3), 0);
    EXPECT_EQ(floor_shadow(test::red_ramp()).side, 0);
    for (const Rgba8& pixel : sun_shadow(terrain, direction_to(315, 20)).pixels) ASSERT_EQ(pixel[0], 255);
}

TEST(TallGrass, ACrowdOfCardsShowsTheNearestBladeAtEachPixel) {
    Terrain terrain = test::red_land(3, [](double, double) { return 0; });
    Grass& grass = terrain.grass;
    for (const auto& [u, v] : {std::pair{0.0F, 0.0F}, {1, 0}, {1, 1}, {0, 1}}) {
        grass.vertices.push_back({{u - 0.5F, 1 - v, 0}, {0, 1, 0}, {u, v}});
    }
    grass.indices = {0, 1, 2, 0, 2, 3};
    const auto stripes = [](int x, int) {
        return Rgba8{255, 255, 255, static_cast<std::uint8_t>(x % 16 < 8 ? 255 : 0)};
    };
    grass.texture = mipmapped_texture(test::painted(32, 32, stripes), TextureFormat::bc3_srgb);
    grass.roots = {{0, 0, -0.01F}, {0, 0, 0}};
    // A blue card in front of a green one that is turned about, and so fills its gaps.
    grass.instances = {{.position = {0, 0, 60000}, .yaw = 32768, .colour = {0, 255, 0}},
                       {.position = {0, 0, 65535}, .colour = {0, 0, 255}}};
    const ViewOptions options{
        .width = 64, .height = 64, .azimuth = 180, .elevation = 0, .distance = 1.5F, .target = glm::vec3(0, 0.5, 0)};
    const Image two = render_preview(terrain, options);
    for (std::uint16_t i = 0; i < 300; ++i) {
        grass.instances.push_back({.position = {0, 0, static_cast<std::uint16_t>(100 * i)}, .colour = {255, 0, 0}});
    }
    const Image crowd = render_preview(terrain, options);
    for (int i = 0; i < 64 * 64; ++i) {
        if (std::abs(two.pixels[i][1] - two.pixels[i][2]) > 60) {
            ASSERT_EQ(hue_of(crowd.pixels[i]), hue_of(two.pixels[i])) << i;
        }
    }
    EXPECT_EQ(hue_of(crowd.at(4, 32)), 'b');
    EXPECT_EQ(hue_of(crowd.at(20, 32)), 'g');
}

}  // namespace
}  // namespace terrabake
