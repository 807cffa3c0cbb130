#include <gtest/gtest.h>

#include <cmath>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "material/climate.h"
#include "support/dressed.h"
#include "support/surfaces.h"
#include "support/terrains.h"

namespace terrabake {
namespace {

/// A model of 1 m for 20 km, whose y of 0 stands for `floor`. Its north rim lies `half_span` degrees from its middle.
Placement place_at(glm::dvec2 middle, double floor, double exaggeration = 1, double half_span = 0.1) {
    Placement place{20'000, exaggeration, floor, "EPSG:4326", {}, {2, 2}};
    for (int corner = 0; corner < 4; ++corner) {
        place.coordinates.push_back(
            {middle.x + (corner % 2 == 0 ? -0.1 : 0.1), middle.y + (corner < 2 ? half_span : -half_span)});
    }
    return place;
}

/// Hills that rise by up to `relief` metres.
Heightfield hills_of(double relief, double exaggeration = 1) {
    Heightfield field = test::hills(48, 48);
    const float highest = std::ranges::max(field.heights);
    for (float& height : field.heights) height *= static_cast<float>(relief * exaggeration / 20'000 / highest);
    return field;
}

Terrain dressed_at(const Heightfield& field, const std::optional<Placement>& place, const MaterialSet& set,
                   Remarks* remarks = nullptr) {
    Terrain terrain = test::grid_terrain(field);
    terrain.place = place;
    test::dress_terrain(terrain, &field, set, {.maps = false}, remarks);
    return terrain;
}

glm::dvec4 layer_shares(const Terrain& terrain) {
    glm::dvec4 sum(0);
    for (const LayerWeights& weights : terrain.vertex_weights)
        sum += glm::dvec4(weights[0], weights[1], weights[2], weights[3]);
    return sum / (255.0 * static_cast<double>(terrain.vertex_weights.size()));
}

const MaterialSet& natural_set() {
    static const MaterialSet set = load_material_set("natural");
    return set;
}

TEST(Place, RulesSeeTrueElevationSlopeAndLatitude) {
    // 1000 m up over 20 km, raised four times.
    const Heightfield ramp = test::sample_surface(100, 100, [](double x, double) { return 0.2 * (x + 0.5); });
    const auto share = [&](const std::string& rule) {
        const MaterialSet set = test::set_from("[[layer]]\n[[layer]]\nsoftness = 0\nnoise = 0\n" + rule);
        return layer_shares(dressed_at(ramp, place_at({15, 40}, 500, 4, 10), set))[1];
    };
    const double degrees = glm::degrees(std::atan(0.05));
    EXPECT_NEAR(share("elevation.above = '1.2km'"), 0.3, 0.01);
    EXPECT_NEAR(share("elevation.above = '25%'"), 0.75, 0.011);
    EXPECT_EQ(share("true-slope.above = " + std::to_string(degrees - 0.05)), 1);
    EXPECT_EQ(share("true-slope.above = " + std::to_string(degrees + 0.05)), 0);
    EXPECT_NEAR(share("latitude.above = 46"), 0.2, 0.01);
    EXPECT_EQ(share("extent = { above = '19km', below = '21km' }"), 1);
}

TEST(Place, NaturalIsTheDefaultOnEarthAndHasAlpinesLayers) {
    EXPECT_EQ(default_material_set(place_at({0, 0}, 0)), "natural");
    EXPECT_EQ(default_material_set(Placement{}), "alpine");
    EXPECT_EQ(default_material_set({}), "alpine");
    std::string names;
    for (const MaterialLayer& material : natural_set().layers) names += material.layer.name + " ";
    EXPECT_EQ(names, "meadow forest rock snow ");
}

TEST(Place, LowHillsHaveNoSnowOrRockHoweverTheyAreRaised) {
    for (const double latitude : {-45, 0, 25, 57, 68}) {
        const glm::dvec4 shares =
            layer_shares(dressed_at(hills_of(160, 40), place_at({12, latitude}, 0, 40), natural_set()));
        EXPECT_EQ(shares[2] + shares[3], 0) << latitude;
    }
}

TEST(Place, TreesAndSnowFollowTheLatitude) {
    const auto shares = [](double latitude) {
        return layer_shares(dressed_at(hills_of(2500), place_at({15, latitude}, 500), natural_set()));
    };
    EXPECT_EQ(shares(0)[3], 0);
    EXPECT_GT(shares(0)[1], 0.7);
    EXPECT_GT(shares(47)[3], 0.01);
    EXPECT_GT(shares(69)[3], 0.8);
    EXPECT_EQ(shares(69)[1], 0);
}

TEST(Place, ADesertIsBareAndTheColourOfSand) {
    const Terrain sahara = dressed_at(hills_of(300), place_at({5, 25}, 400), natural_set());
    const Terrain china = dressed_at(hills_of(300), place_at({112, 25}, 400), natural_set());
    EXPECT_EQ(layer_shares(sahara)[1], 0);
    EXPECT_GT(layer_shares(china)[1], 0.3);
    EXPECT_GT(sahara.layers[0].tint[0], sahara.layers[0].tint[1]);
    EXPECT_LT(china.layers[0].tint[0], china.layers[0].tint[1]);
    EXPECT_EQ(climate_at({245, 33}).dryness, climate_at({-115, 33}).dryness);
}

TEST(Place, AnIceSheetStillHasRoomForItsTufts) {
    const Heightfield field = hills_of(300);
    const Terrain terrain = dressed_at(field, place_at({0, -80}, 2000), natural_set());
    EXPECT_EQ(layer_shares(terrain)[3], 1);
    EXPECT_GT(grass_suitability(terrain, &field, natural_set(), 0)({0, 0, 0}, {}), 0.9);
}

TEST(Place, ReliefKeepsBrownAndWhiteForHighLand) {
    const MaterialSet relief = load_material_set("relief");
    const glm::dvec4 low = layer_shares(dressed_at(hills_of(160), place_at({12, 57}, 0), relief));
    EXPECT_GT(low[1], 0.1);
    EXPECT_EQ(low[2] + low[3], 0);
    EXPECT_GT(layer_shares(dressed_at(hills_of(4500), place_at({12, 57}, 0), relief))[3], 0.02);
}

TEST(Place, ALayerThatHoldsNowhereIsAWarningInTheUsersOwnSet) {
    Remarks remarks;
    dressed_at(hills_of(160), place_at({12, 57}, 0), natural_set(), &remarks);
    EXPECT_TRUE(remarks.warnings.empty() && remarks.inferences.empty());

    const MaterialSet own =
        test::set_from("[[layer]]\n[[layer]]\nheight.above = '99%'\n[[layer]]\nname = 'ice'\nheight.above = '3km'");
    dressed_at(hills_of(160), {}, own, &remarks);
    ASSERT_EQ(remarks.warnings.size(), 1);
    EXPECT_TRUE(remarks.warnings[0].starts_with("the layer \"ice\" shows nowhere"));

    dressed_at(hills_of(160), {}, natural_set(), &remarks);
    ASSERT_EQ(remarks.inferences.size(), 1);
    EXPECT_EQ(remarks.inferences[0].key, "climate");
}

TEST(PaintedMask, KeepsEdgesSmoothsGradientsAndAveragesWhatIsTooFine) {
    const PaintedMask stripes(test::painted(8, 1, [](int x, int) { return test::grey(x % 2 * 255); }), {});
    for (int i = 0; i < 64; ++i) ASSERT_EQ(stripes.at({(i + 0.5) / 64, 0.5}, glm::vec2(1.0F / 64)), i / 8 % 2);
    EXPECT_EQ(stripes.at({0.25, 0.5}, glm::vec2(0.5)), 0.5);
    const PaintedMask gradient(test::painted(8, 1, [](int x, int) { return test::grey(20 * x); }), {});
    EXPECT_FLOAT_EQ(gradient.at({0.5, 0.5}, {}), 70.0F / 255);
}

}  // namespace
}  // namespace terrabake
