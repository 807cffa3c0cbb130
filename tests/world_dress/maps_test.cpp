#include <gtest/gtest.h>

#include <cmath>

#include "support/dressed.h"
#include "support/surfaces.h"
#include "world_dress/dressed_world.h"

namespace terrabake::test {
namespace {

const Texture& normals(const Terrain& tile) {
    return tile.maps.normal;
}
const Texture& occlusion(const Terrain& tile) {
    return tile.maps.occlusion;
}
const Texture& weights(const Terrain& tile) {
    return tile.maps.exact_weights;
}
const Texture& block_weights(const Terrain& tile) {
    return tile.maps.weights;
}

const MaterialSet& rock_and_snow() {
    static const MaterialSet set = set_from(R"([[layer]]
        name = "turf"
        [[layer]]
        name = "rock"
        slope = { above = "p70" }
        [[layer]]
        name = "snow"
        height = { above = "p80" })");
    return set;
}

void expect_no_seams(DressedWorld& world) {
    for (std::uint32_t level = 1; level <= world.finest(); ++level) {
        for (const PickTexture pick : {normals, occlusion, weights, block_weights})
            EXPECT_LT(worst_seam(world, level, pick), 1e-3) << "level " << level;
    }
}

TEST(WorldMaps, NeighboursAgreeExactlyDownToSlivers) {
    DressedWorld world(shaped(hills(194, 135)), rock_and_snow(), {.grass = {.count = 0}});
    ASSERT_EQ(world.levels, 3);
    expect_no_seams(world);
}

TEST(WorldMaps, NeighboursAgreeOnTerracesOblongCellsAndSpikes) {
    Heightfield field = hills(161, 97);
    for (float& height : field.heights) height = std::round(height * 1000) / 1000;
    field.depth *= 0.6;
    DressedWorld terraced(shaped(field), rock_and_snow(), {.grass = {.count = 0}});
    expect_no_seams(terraced);

    // This one tile counts its heights in a larger unit than the next.
    field = hills(129, 65);
    field.at(20, 20) = 20;
    DressedWorld spiked(shaped(field), rock_and_snow(), {.grass = {.count = 0}});
    EXPECT_LT(worst_seam(spiked, 1, normals), 1e-3);
}

TEST(WorldMaps, EveryLevelLooksLikeTheFlatBake) {
    const Heightfield field = hills(257, 257);
    DressedWorld world(shaped(field), rock_and_snow(), {.grass = {.count = 0}});
    Terrain flat{.size = {field.width, world.full.height, field.depth}};
    test::dress_terrain(flat, &field, rock_and_snow(), {.map_size = 256});

    // The mean difference, and the mean of its size, from the flat bake.
    const auto compare = [&](std::uint32_t level, PickTexture pick, int channel) {
        constexpr int side = 100;
        const std::vector<glm::dvec4> values = level_picture(world, level, pick, side);
        const TilePicture truth(flat, pick(flat));
        glm::dvec2 sums(0);
        for (int i = 0; i < side * side; ++i) {
            const double gap =
                (values[i] - truth.at((glm::dvec2(i % side, i / side) + 0.5) / (1.0 * side) - 0.5))[channel];
            sums += glm::dvec2(gap, std::abs(gap));
        }
        return glm::abs(sums) / (1.0 * side * side);
    };
    EXPECT_LT(compare(world.finest(), normals, 0).y, 1.5);
    EXPECT_LT(compare(world.finest(), occlusion, 0).y, 4);
    for (const int layer : {1, 2}) EXPECT_LT(compare(world.finest(), weights, layer).y, 5);
    for (std::uint32_t level = 0; level <= world.finest(); ++level) {
        EXPECT_LT(compare(level, occlusion, 0).x, 2) << "level " << level;
        EXPECT_LT(compare(level, weights, 1).x, 6) << "rock on level " << level;
        EXPECT_LT(compare(level, weights, 2).x, 2) << "snow on level " << level;
    }
}

TEST(WorldMaps, OcclusionHasNoLineAlongBorders) {
    DressedWorld world(shaped(hills(257, 257)), rock_and_snow(), {.grass = {.count = 0}}, 4);
    const Heightfield& field = world.full.field;
    Terrain flat{.size = {field.width, world.full.height, field.depth}};
    test::dress_terrain(flat, &field, rock_and_snow(), {.map_size = 256});
    const TilePicture truth(flat, flat.maps.occlusion);
    const std::vector<glm::dvec4> values = level_picture(world, world.finest(), occlusion, 256);

    // By the distance from the nearest inner border of either direction.
    std::array<double, 12> gaps{};
    for (int y = 32; y < 224; ++y) {
        for (int x = 32; x < 224; ++x) {
            const double gap = values[y * 256 + x].x - truth.at((glm::dvec2(x, y) + 0.5) / 256.0 - 0.5).x;
            for (const int along : {x % 64, y % 64}) {
                if (const int off = std::min(along, 63 - along); off < 12) gaps[off] += gap / (12 * 192);
            }
        }
    }
    for (std::size_t off = 1; off < gaps.size(); ++off) EXPECT_NEAR(gaps[off], gaps[off - 1], 2.5) << off;
}

TEST(WorldMaps, WithNoMapsVerticesAreWeighedByTheirPlaceInTheWorld) {
    DressedWorld world(shaped(hills(129, 129)), rock_and_snow(), {.dress = {.maps = false}, .grass = {.count = 0}});
    std::size_t snowy = 0;
    std::size_t all = 0;
    for (const TileKey& key : world.keys(1)) {
        for (const LayerWeights& vertex : world.tile(key).vertex_weights) snowy += vertex[2] > 127 ? 1 : 0;
        all += world.tile(key).vertex_weights.size();
    }
    EXPECT_NEAR(static_cast<double>(snowy) / static_cast<double>(all), 0.2, 0.05);
}

}  // namespace
}  // namespace terrabake::test
