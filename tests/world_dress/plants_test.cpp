#include <gtest/gtest.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <map>

#include "core/grass_pose.h"
#include "core/ground.h"
#include "support/dressed.h"
#include "support/surfaces.h"
#include "world_dress/dressed_world.h"

namespace terrabake::test {
namespace {

struct Plant {
    glm::dvec2 place;
    std::uint16_t yaw;
};

/// Of the first species or, with none, of the grass. It checks that each stands on its own tile's mesh.
std::vector<Plant> plants_on(DressedWorld& world, std::uint32_t level) {
    std::vector<Plant> plants;
    for (const TileKey& key : world.keys(level)) {
        const Terrain& tile = world.tile(key);
        const Ground ground(tile.geometry);
        const bool is_grass = tile.scatter.empty();
        for (const GrassInstance& instance : is_grass ? tile.grass.instances : tile.scatter[0].instances) {
            const glm::vec3 root = root_of(is_grass ? tile.grass.roots : tile.scatter[0].roots, instance);
            EXPECT_NEAR(ground.height_at(root.x, root.z).value_or(-1), root.y, 1e-4 * world.full.height);
            plants.push_back({{root.x + tile.tile.centre[0], root.z + tile.tile.centre[1]}, instance.yaw});
        }
    }
    return plants;
}

void expect_subset(const std::vector<Plant>& few, const std::vector<Plant>& many) {
    std::multimap<std::uint16_t, glm::dvec2> by_yaw;
    for (const Plant& plant : many) by_yaw.emplace(plant.yaw, plant.place);
    for (const Plant& plant : few) {
        const auto [first, last] = by_yaw.equal_range(plant.yaw);
        ASSERT_TRUE(
            std::any_of(first, last, [&](const auto& one) { return glm::distance(one.second, plant.place) < 1e-4; }));
    }
}

TEST(WorldGrass, TheLastLevelHasEveryTuftAndCoarserOnesASubset) {
    const MaterialSet set = set_from("[[layer]]\nname = \"turf\"\ngrass = 1");
    DressedWorld world(shaped(hills(150, 100)), set, {.grass = {.count = 6000}});
    const std::vector<Plant> all = plants_on(world, world.finest());
    EXPECT_EQ(all.size(), 6000U);
    for (const std::uint32_t level : {0, 1}) {
        const std::vector<Plant> thinned = plants_on(world, level);
        EXPECT_EQ(thinned.size(), level == 0 ? 375U : 1500U);
        expect_subset(thinned, all);
    }
}

TEST(WorldSpecies, KeepTheirSpacingAcrossBordersAndThinToASubset) {
    const MaterialSet set = set_from(R"([[layer]]
        name = "turf"
        [[scatter]]
        mesh = "boulder"
        spacing = "8mm"
        height = { below = "p70" })");
    DressedWorld world(shaped(hills(257, 200)), set, {.grass = {.count = 0}});
    std::vector<Plant> all = plants_on(world, 2);
    const std::vector<Plant> thinned = plants_on(world, 1);
    EXPECT_NEAR(static_cast<double>(all.size()), 0.36 * 0.7 * 199 / 256 / 0.008 / 0.008, 250);
    EXPECT_NEAR(static_cast<double>(thinned.size()) / static_cast<double>(all.size()), 0.25, 0.03);
    expect_subset(thinned, all);
    expect_subset(plants_on(world, 0), thinned);

    std::ranges::sort(all, {}, [](const Plant& plant) { return plant.place.x; });
    double closest = 1;
    for (std::size_t i = 0; i < all.size(); ++i) {
        for (std::size_t j = i + 1; j < all.size() && all[j].place.x < all[i].place.x + 0.008; ++j)
            closest = std::min(closest, glm::distance(all[i].place, all[j].place));
    }
    EXPECT_GE(closest, 0.008);
}

TEST(WorldSpecies, TooManyToListAreGrownFromADensityThatKeepsOutOfWater) {
    const MaterialSet set = set_from(R"([[layer]]
        name = "turf"
        grass = 1
        [[scatter]]
        mesh = "boulder"
        spacing = "3m"
        limit = 300
        grow = true)");
    Heightfield field = sample_surface(129, 129, [](double x, double) { return 100 * (x + 0.5); });
    field.width = field.depth = 2000;
    DressedWorld world(shaped(field), set, {.water = {WaterOptions::Kind::length, 30}, .grass = {.count = 50}}, 1,
                       Look::life);
    EXPECT_LE(plants_on(world, 1).size(), 330U);
    EXPECT_FLOAT_EQ(world.tile({1, 1, 0}).scatter[0].cover.growth.tufts_per_square_metre, 0.04F);
    const PickTexture boulders = [](const Terrain& tile) -> const Texture& {
        return tile.scatter[0].cover.growth.density;
    };
    const PickTexture meadow = [](const Terrain& tile) -> const Texture& { return tile.grass_cover.density; };
    for (const PickTexture pick : {boulders, meadow}) {
        for (const std::uint32_t level : {0, 1}) {
            const std::vector<glm::dvec4> density = level_picture(world, level, pick, 20);
            for (int i = 0; i < 400; ++i) {
                if (i % 20 == 6) continue;
                EXPECT_NEAR(density[i].x, i % 20 < 6 ? 0 : 255, 12) << "level " << level << ", texel " << i;
            }
        }
    }
    EXPECT_LT(worst_seam(world, 1, meadow), 1e-3);
}

}  // namespace
}  // namespace terrabake::test
