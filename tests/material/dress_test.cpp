#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "core/geometry.h"
#include "core/weights.h"
#include "support/dressed.h"
#include "support/surfaces.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

using test::dressed;
using test::sample_surface;
using test::set_from;

constexpr DressOptions no_maps{.maps = false};

/// Two layers, of which the second has this rule with a hard edge, and grass.
MaterialSet hard_rule(const std::string& rule, const test::ScratchFolder& folder = {}) {
    return set_from("[[layer]]\n[[layer]]\ngrass = 1\nsoftness = 0\nnoise = 0\n" + rule, folder);
}

/// Rises by 0.2 m along X.
Heightfield ramp() {
    return sample_surface(65, 33, [](double x, double) { return 0.2 * (x + 0.5); });
}

double share_of_land(const Terrain& terrain, int layer) {
    double sum = 0;
    for (const LayerWeights& weights : terrain.vertex_weights) sum += weights[layer] / 255.0;
    return sum / static_cast<double>(terrain.vertex_weights.size());
}

/// Checks that the second layer has exactly the vertices for which `is_inside(x, z)`.
template <class Inside>
void expect_second_layer(const Terrain& terrain, Inside is_inside) {
    ASSERT_EQ(terrain.vertex_weights.size(), terrain.geometry.vertices.size());
    for (std::size_t i = 0; i < terrain.vertex_weights.size(); ++i) {
        const glm::dvec3 at = to_metres(terrain.geometry.lattice, terrain.geometry.vertices[i].position);
        ASSERT_EQ(terrain.vertex_weights[i][1], is_inside(at.x, at.z) ? 255 : 0) << at.x << ", " << at.z;
    }
}

TEST(Rules, WeightsSumToOneInEverySet) {
    const Heightfield field = test::hills(64, 48);
    for (const std::string& name : builtin_material_names()) {
        const MaterialSet set = load_material_set(name);
        for (const LayerWeights& weights : dressed(field, set, no_maps).vertex_weights) {
            ASSERT_EQ(std::accumulate(weights.begin(), weights.end(), 0), 255) << name;
            ASSERT_EQ(std::accumulate(weights.begin() + set.layers.size(), weights.end(), 0), 0) << name;
        }
        for (const Rgba8& texel : decompress_level(dressed(field, set).maps.weights, 0).pixels) {
            ASSERT_NEAR(glm::dot(weights_of_texel(glm::vec4(glm::make_vec4(texel.data())) / 255.0F), glm::vec4(1)), 1,
                        1e-5);
        }
    }
}

TEST(Rules, HeightIsALengthAShareOrAPercentile) {
    expect_second_layer(dressed(ramp(), hard_rule("height = { above = '6cm', below = '80%' }"), no_maps),
                        [](double x, double) { return x > -0.2 && x < 0.3; });

    const Heightfield mostly_low = sample_surface(129, 9, [](double x, double) { return 0.2 * std::pow(x + 0.5, 2); });
    const auto covered = [&](const std::string& level, bool shared_scale) {
        const DressOptions options{.maps = false, .shared_scale = shared_scale};
        return share_of_land(dressed(mostly_low, hard_rule("height.above = " + level), options), 1);
    };
    EXPECT_NEAR(covered("'p64'", false), 0.36, 0.015);
    EXPECT_NEAR(covered("'64%'", false), 0.2, 0.015);
    EXPECT_NEAR(covered("['p50', '64%', 'p70']", false), 0.3, 0.015);
    EXPECT_NEAR(covered("'p64'", true), 0.2, 0.015);
}

TEST(Rules, PercentilesLeaveOutALevelSeaAndWhatLiesUnderIt) {
    const Heightfield coast =
        sample_surface(129, 9, [](double x, double) { return x < -0.48 ? 0 : 0.01 + std::max(0.0, x - 0.3); });
    EXPECT_NEAR(share_of_land(dressed(coast, hard_rule("height.above = 'p50'"), no_maps), 1), 0.1, 0.015);
}

TEST(Rules, SlopeIsInDegrees) {
    const double degrees = glm::degrees(std::atan(0.2));
    EXPECT_EQ(share_of_land(dressed(ramp(), hard_rule("slope.above = " + std::to_string(degrees - 0.2)), no_maps), 1),
              1);
    EXPECT_EQ(share_of_land(dressed(ramp(), hard_rule("slope.above = " + std::to_string(degrees + 0.2)), no_maps), 1),
              0);
}

TEST(Rules, CurvatureIsPositiveOnRidgesAndZeroOnAPlane) {
    const Heightfield waves =
        sample_surface(257, 17, [](double x, double) { return 0.02 * (1 + std::cos(16 * M_PI * x)); });
    const MaterialSet ridges = hard_rule("curvature.above = 0.2");
    const Terrain terrain = dressed(waves, ridges, no_maps);
    const auto grass = grass_suitability(terrain, &waves, ridges, 0);
    EXPECT_EQ(grass({0.125, 0, 0}, {}), 1);
    EXPECT_EQ(grass({0.0625, 0, 0}, {}), 0);
    EXPECT_EQ(share_of_land(dressed(ramp(), hard_rule("curvature = { above = -0.05, below = 0.05 }"), no_maps), 1), 1);
}

TEST(Rules, AMaskLiesAsTheHeightmapDoes) {
    const test::ScratchFolder folder;
    test::save_png(folder / "mask.png", test::painted(65, 33, [](int x, int y) {
                       return Rgba8{0, static_cast<std::uint8_t>(x < 16 && y < 8 ? 255 : 0), 0, 255};
                   }));
    expect_second_layer(dressed(ramp(), hard_rule("mask = 'mask.png'\nmask-channel = 'g'", folder), no_maps),
                        [](double x, double z) { return x < -0.251 && z < -0.126; });
}

TEST(Rules, LaterLayersCoverEarlierOnesAndRulesAdd) {
    const MaterialSet set =
        set_from("[[layer]]\n[[layer]]\nstrength = 0.5\n[[layer.also]]\nstrength = 0.5\n[[layer]]\nstrength = 0.2");
    EXPECT_EQ(dressed(ramp(), set, no_maps).vertex_weights.front(), (LayerWeights{51, 153, 51, 0}));
}

TEST(Rules, AlpineShowsEveryLayerWhateverTheHeightsAndTheSize) {
    const MaterialSet alpine = load_material_set("alpine");
    Heightfield spiked = test::hills(96, 96);
    spiked.at(40, 40) = 1.5;
    Heightfield mostly_low = test::hills(96, 96);
    for (float& height : mostly_low.heights) height = 0.15F * std::pow(height / 0.15F, 5.0F);
    for (const Heightfield& field : {test::hills(96, 96), spiked, mostly_low}) {
        const Terrain terrain = dressed(field, alpine, no_maps);
        Heightfield large = field;
        large.width = large.depth = 2048;
        for (float& height : large.heights) height *= 2048;
        const Terrain enlarged = dressed(large, alpine, no_maps);
        for (int layer = 0; layer < 4; ++layer) {
            EXPECT_GT(share_of_land(terrain, layer), 0.01) << layer;
            EXPECT_LT(share_of_land(terrain, layer), 0.7) << layer;
            EXPECT_NEAR(share_of_land(enlarged, layer), share_of_land(terrain, layer), 0.001);
            EXPECT_EQ(enlarged.layers[layer].tile_size, 2048 * terrain.layers[layer].tile_size);
        }
    }
}

TEST(Rules, GrassGrowsEvenlyOnAFlatTerrainInEverySet) {
    const Heightfield flat = sample_surface(2, 2, [](double, double) { return 0; });
    for (const std::string& name : builtin_material_names()) {
        const MaterialSet set = load_material_set(name);
        const Terrain terrain = dressed(flat, set);
        const auto grass = grass_suitability(terrain, &flat, set, 0);
        const float in_the_middle = grass({0, 0, 0}, {});
        EXPECT_GT(in_the_middle, 0.25) << name;
        for (int i = 0; i < 100; ++i) ASSERT_EQ(grass({i / 100.0 - 0.5, 0, 0.3 - i / 200.0}, {}), in_the_middle);
    }
}

TEST(Maps, SidesFollowTheGridAndRoundUpToFour) {
    const MaterialSet set = set_from("[[layer]]");
    const auto sides = [&](int columns, int rows, std::optional<int> longest) {
        const Terrain terrain = dressed(test::hills(columns, rows), set, {.map_size = longest});
        EXPECT_TRUE(terrain.vertex_weights.empty());
        return std::pair<int, int>(terrain.maps.normal.width, terrain.maps.normal.height);
    };
    EXPECT_EQ(sides(65, 30, {}), std::pair(68, 32));
    EXPECT_EQ(sides(2, 2, {}), std::pair(4, 4));
    EXPECT_EQ(sides(3, 2049, {}), std::pair(4, 1024));
    EXPECT_EQ(sides(20, 40, 99), std::pair(52, 100));
}

TEST(Maps, WeightsSurviveWhereThreeLayersMeet) {
    // Layer 0, then 1 from the sixth texel of each row, and layer 3 from the sixth of each column, all in one block.
    const test::ScratchFolder folder;
    test::save_png(folder / "mask.png", test::painted(64, 64, [](int x, int y) {
                       return Rgba8{static_cast<std::uint8_t>(x >= 24 ? 255 : 0),
                                    static_cast<std::uint8_t>(y >= 24 ? 255 : 0), 0, 255};
                   }));
    const MaterialSet set = set_from(
        "[[layer]]\n[[layer]]\nmask = 'mask.png'\n[[layer]]\nstrength = 0\n[[layer]]\nmask = 'mask.png'\nmask-channel "
        "= 'g'",
        folder);
    const Image weights = weight_map_image(dressed(test::hills(16, 16), set));
    for (int i = 0; i < 16 * 16; ++i) {
        Rgba8 expected{};
        expected[i / 16 >= 6 ? 3 : i % 16 >= 6 ? 1 : 0] = 255;
        ASSERT_EQ(weights.pixels[i], expected) << i;
    }
}

TEST(Maps, APlaneHasItsOwnNormalAndNoOcclusionUpToTheRim) {
    const Heightfield plane = sample_surface(50, 41, [](double x, double z) { return 1 + 0.5 * x - 0.25 * z; });
    const Maps maps = dressed(plane, set_from("[[layer]]")).maps;
    const glm::vec3 normal = glm::normalize(glm::vec3(-0.5, 1, 0.25));
    for (const Rgba8& texel : decompress_level(maps.normal, 0).pixels) {
        ASSERT_NEAR(texel[0], 128 + 127 * normal.x, 1);
        ASSERT_NEAR(texel[1], 128 + 127 * normal.z, 1);
    }
    for (const Rgba8& texel : decompress_level(maps.occlusion, 0).pixels) ASSERT_GE(texel[0], 254);
}

TEST(Maps, AValleyIsOccludedAndARidgeIsNot) {
    // A ridge along x = -0.25 and a valley along x = 0.25.
    const Heightfield folds = sample_surface(
        128, 128, [](double x, double) { return x < 0 ? 0.5 - std::abs(x + 0.25) : std::abs(x - 0.25); });
    const Image occlusion = decompress_level(dressed(folds, set_from("[[layer]]")).maps.occlusion, 0);
    EXPECT_EQ(occlusion.at(32, 64)[0], 255);
    EXPECT_LT(occlusion.at(95, 64)[0], 128);
}

TEST(Maps, EightBitHeightsLeaveNoContourLines) {
    // A step every five samples. As it is stored, its slope is either nothing or five times the true one.
    const Heightfield stairs =
        sample_surface(257, 17, [](double x, double) { return std::round((x + 0.5) * 51.2) / 512; });
    const Image normals = decompress_level(dressed(stairs, set_from("[[layer]]")).maps.normal, 0);
    for (int x = 16; x < normals.width - 16; ++x) ASSERT_NEAR(normals.at(x, 8)[0], 128 - 127 * 0.0995, 2) << x;
}

TEST(Dress, TurfIsTheGrassLayersColourOrTheTuftsOwn) {
    Terrain terrain = dressed(ramp(), hard_rule("height.above = '50%'\npattern = 'sand'\ntint = '00bc00'"), no_maps);
    EXPECT_EQ(terrain.turf_colour[0], 0);
    EXPECT_NEAR(terrain.turf_colour[1], 0.5, 0.02);
    terrain.grass.instances = {{.colour = {255, 0, 0}}, {.colour = {255, 0, 255}}};
    match_turf_to_tufts(terrain);
    EXPECT_EQ(terrain.turf_colour, (std::array{1.0F, 0.0F, 0.5F}));
}

TEST(Dress, DependsOnTheSeedAndNotOnThreads) {
    const Heightfield field = test::hills(130, 97);
    const auto bake = [&](int threads, std::uint64_t seed) {
        return tbb::task_arena(threads).execute(
            [&] { return dressed(field, load_material_set("alpine"), {.seed = seed}); });
    };
    const Terrain alone = bake(1, 0);
    EXPECT_TRUE(bake(tbb::task_arena::automatic, 0) == alone);
    EXPECT_FALSE(bake(1, 1).maps.weights == alone.maps.weights);
}

}  // namespace
}  // namespace terrabake
