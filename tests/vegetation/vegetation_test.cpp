#include "vegetation/vegetation.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <utility>

#include "core/random.h"
#include "mesh/mesher.h"
#include "mesh/pack.h"
#include "tbk/encode/pictures.h"

namespace terrabake::test {
namespace {

SpeciesPart mast_of(std::size_t triangles) {
    SpeciesPart part{{{{0, 0, 0}}, {{1, 0, 0}}, {{0, 15, 0}}}};
    for (std::uint32_t i = 0; i < 3 * triangles; ++i) part.indices.push_back(i % 3);
    return part;
}

/// A kilometre that rises by 1 in 10 along X, with 20,000 trees, and grass where X is negative.
Terrain wooded_slope() {
    Terrain terrain;
    terrain.size = {1000, 100, 1000};
    terrain.geometry = pack_geometry(mesh_grid({2, 2, 1000, 1000, {0, 100, 0, 100}}, 100, {}).mesh);
    Species& trees = terrain.scatter.emplace_back();
    trees.levels = {{mast_of(1000)}, {mast_of(200)}, {mast_of(2)}};
    trees.roots = {{-500, 0, -500}, {500, 100, 500}};
    for (int i = 0; i < 20'000; ++i) {
        const auto x = static_cast<std::uint16_t>(hash_of(i, 0));
        trees.instances.push_back({{x, x, static_cast<std::uint16_t>(hash_of(i, 1))}});
    }
    terrain.grass.vertices = {{{0, 0, 0}}, {{0.2F, 0.4F, 0}}, {{-0.2F, 0.4F, 0}}};
    terrain.grass.indices = {0, 1, 2};
    Image density{256, 4};
    for (int i = 0; i < 256 * 4; ++i)
        density.pixels.push_back({static_cast<std::uint8_t>(i % 256 < 128 ? 255 : 0), 0, 0, 255});
    terrain.grass_cover = {coarse_texture(density), 10};
    return terrain;
}

Sight standing_at(float x, float z) {
    const glm::vec3 eye(x, 51.7F + x / 10, z);
    const glm::mat4 view = glm::lookAt(eye, eye + glm::vec3(0, 0, -1), {0, 1, 0});
    return {eye, {glm::perspectiveRH_ZO(1.0F, 1.5F, 0.1F, 5000.0F) * view}, 600};
}

using Rooted = std::map<std::pair<float, float>, float>;

/// The scales of the tufts within a distance of a point, by their roots.
Rooted tufts_near(const VisiblePlants& plants, const glm::vec2& point, float distance) {
    Rooted found;
    for (const PlantPose& tuft : plants.tufts) {
        const glm::vec3& root = tuft.pose.position;
        if (glm::distance(glm::vec2(root.x, root.z), point) < distance) found[{root.x, root.z}] = tuft.pose.scale;
    }
    return found;
}

TEST(Vegetation, NearPlantsAreFinerAndNoneBehindIsDrawn) {
    const Terrain terrain = wooded_slope();
    const Sight sight = standing_at(-100, 400);
    const VisiblePlants plants = Vegetation(terrain).select(sight, 10'000'000);
    ASSERT_EQ(plants.batches.size(), 3U);
    float furthest_finer = 0;
    std::size_t count = 0;
    for (const PlantBatch& batch : plants.batches) {
        float furthest = 0;
        for (const PlantPose& plant : batch.plants) {
            const float distance = glm::distance(plant.pose.position, sight.eye);
            if (plant.fade == 1) {
                ASSERT_GE(distance, furthest_finer);
            }
            count += plant.fade > 0 ? 1 : 0;
            ASSERT_LT(plant.pose.position.z, sight.eye.z + 40);
            furthest = std::max(furthest, distance);
        }
        furthest_finer = furthest;
    }
    const Species& trees = terrain.scatter[0];
    const auto in_view = [&](const GrassInstance& tree) {
        return sight.may_see(root_of(trees.roots, tree), 15 * 1.17F);
    };
    EXPECT_EQ(count, static_cast<std::size_t>(std::ranges::count_if(trees.instances, in_view)));
}

TEST(Vegetation, KeepsAnyBudgetAndUsesMuchOfIt) {
    const Terrain terrain = wooded_slope();
    Vegetation vegetation(terrain);
    for (const std::size_t budget : {0U, 300U, 5000U, 30'000U}) {
        const VisiblePlants plants = vegetation.select(standing_at(-100, 400), budget);
        std::size_t triangles = plants.tufts.size();
        for (const PlantBatch& batch : plants.batches) {
            triangles += batch.plants.size() * terrain.scatter[0].levels[batch.level][0].indices.size() / 3;
        }
        EXPECT_EQ(plants.triangles, triangles);
        EXPECT_LE(triangles, budget);
        EXPECT_GE(triangles, budget / 2);
    }
}

TEST(Vegetation, GrassStandsOnTheGroundAtItsDensityAndOnlyWhereItIsPainted) {
    const Terrain terrain = wooded_slope();
    const VisiblePlants plants = Vegetation(terrain).select({.eye = {-8, 51, 0}, .focal_pixels = 600}, 10'000'000);
    for (const PlantPose& tuft : plants.tufts) {
        ASSERT_NEAR(tuft.pose.position.y, 50 + tuft.pose.position.x / 10, 0.01);
        ASSERT_LT(tuft.pose.position.x, 2);
    }
    EXPECT_NEAR(static_cast<double>(tufts_near(plants, {-8, 0}, 5).size()), 10 * 3.1416 * 25, 40);
}

TEST(Vegetation, GrassIsTheSameOnEveryVisitAndDoesNotPop) {
    const Terrain terrain = wooded_slope();
    Vegetation wandering(terrain);
    wandering.select(standing_at(-300, 30), 1'000'000);
    const Rooted before = tufts_near(wandering.select(standing_at(-300, 0.02F), 1'000'000), {-300, -35}, 20);
    const Rooted after = tufts_near(wandering.select(standing_at(-300, 0), 1'000'000), {-300, -35}, 20);
    EXPECT_TRUE(after == tufts_near(Vegetation(terrain).select(standing_at(-300, 0), 1'000'000), {-300, -35}, 20));
    ASSERT_GT(after.size(), 500U);
    for (const auto& [root, scale] : after) {
        if (glm::distance(glm::vec2(root.first, root.second), glm::vec2(-300, -35)) > 19) continue;
        ASSERT_NEAR(scale, before.contains(root) ? before.at(root) : 0, 0.03);
    }
}

TEST(Vegetation, APlantFadesFromOneLevelToTheNextWithNoGapAndNoOverlap) {
    Terrain terrain = wooded_slope();
    terrain.scatter[0].instances = {{{32768, 32768, 32768}}};
    Vegetation vegetation(terrain);
    std::array<float, 3> last{1, 0, 0};
    for (float distance = 10; distance < 1000; distance *= 1.01F) {
        const VisiblePlants plants =
            vegetation.select({.eye = {0, 50, distance}, .focal_pixels = 600, .grass = false}, 10'000);
        std::array<float, 3> shown{};
        for (int i = 0; i < 100; ++i) {
            const auto shows = [&](const PlantBatch& batch) {
                return batch.plants.at(0).shows_at((static_cast<float>(i) + 0.5F) / 100);
            };
            ASSERT_EQ(std::ranges::count_if(plants.batches, shows), 1) << distance;
            shown[std::ranges::find_if(plants.batches, shows)->level] += 0.01F;
        }
        for (std::size_t level = 0; level < 3; ++level) ASSERT_NEAR(shown[level], last[level], 0.07) << distance;
        last = shown;
    }
    EXPECT_NEAR(last[2], 1, 1e-3);
}

/// A level square of a world, with grass all over, and trees that are grown at one to 50 square metres.
Terrain level_tile(double side, const glm::dvec2& centre) {
    Terrain tile = wooded_slope();
    tile.size = {side, 1, side};
    tile.tile = {1, {centre.x, centre.y}};
    tile.geometry = pack_geometry(mesh_grid({2, 2, side, side, {0, 0, 0, 0}}, 1, {}).mesh);
    tile.grass_cover.density = coarse_texture({4, 4, std::vector<Rgba8>(16, {255, 0, 0, 255})});
    tile.scatter[0].cover.growth = {tile.grass_cover.density, 0.02F};
    return tile;
}

TEST(Vegetation, TilesFarOutGrowWhatOneTileWouldAndShareOneBudget) {
    const glm::dvec2 centre(100'000, -70'000);
    const Terrain whole = level_tile(400, centre);
    std::deque<Terrain> tiles;
    std::deque<Vegetation> vegetation;
    std::vector<VegetationInSight> sights;
    for (const glm::dvec2& offset : {glm::dvec2(-100, -100), {100, -100}, {-100, 100}, {100, 100}}) {
        tiles.push_back(level_tile(200, centre + offset));
        sights.push_back(
            {&vegetation.emplace_back(whole, tiles.back()), {.eye = {-offset.x, 1.7, -offset.y}, .focal_pixels = 200}});
    }
    // The tufts and the trees, and for each the sum of a pattern of half a metre over their roots.
    const auto tally = [](glm::dvec4& sums, const VisiblePlants& plants, const glm::vec3& eye) {
        const auto mark = [&](const PlantPose& plant) {
            const glm::dvec3 root = plant.pose.position - eye;
            return glm::dvec2(1, std::sin(12 * root.x + 7 * root.z) * plant.pose.scale);
        };
        for (const PlantPose& tuft : plants.tufts) sums += glm::dvec4(mark(tuft), 0, 0);
        for (const PlantBatch& batch : plants.batches) {
            for (const PlantPose& tree : batch.plants)
                sums += glm::dvec4(0, 0, tree.fade > 0 ? mark(tree) : glm::dvec2(0));
        }
    };
    glm::dvec4 alone(0);
    glm::dvec4 together(0);
    tally(alone, Vegetation(whole).select({.eye = {0, 1.7, 0}, .focal_pixels = 200}, 10'000'000), {0, 1.7, 0});
    const std::vector<VisiblePlants> visible = select_plants(sights, 10'000'000);
    for (std::size_t i = 0; i < 4; ++i) tally(together, visible[i], sights[i].sight.eye);
    EXPECT_GT(alone.x, 1000);
    EXPECT_NEAR(alone.z, 0.02 * 400 * 400, 60);
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(together[i], alone[i], 0.1) << i;

    std::size_t triangles = 0;
    for (const VisiblePlants& plants : select_plants(sights, 4000)) triangles += plants.triangles;
    EXPECT_TRUE(triangles > 3000 && triangles <= 4000) << triangles;
}

}  // namespace
}  // namespace terrabake::test
