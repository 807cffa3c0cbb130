#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "core/image.h"
#include "core/random.h"
#include "support/scratch_folder.h"
#include "support/worlds.h"
#include "terrabake/world.h"

namespace terrabake {
namespace {

class WorldQueries : public testing::Test {
protected:
    /// Half of them lie on borders between tiles, or on the rim.
    std::array<double, 2> point(std::uint64_t i) const {
        const double x = random_unit(i, 0);
        return {((i % 2 == 0 ? x : std::round(4 * x) / 4) - 0.5) * made.side, (random_unit(i, 1) - 0.5) * made.side};
    }

    test::ScratchFolder folder;
    test::TestWorld made{.side = 200'000};
    World world{test::write_bytes(folder.write("world.tbk", ""), made.bytes())};
    // The shape's second derivatives, over cells of a 32nd of the side.
    double bound = made.side * 0.06 * (7 + 5) * (7 + 5) / (8 * 32 * 32);
};

TEST_F(WorldQueries, AnswerFromTheFinestLevelOnManyThreadsWithRoomForOneTile) {
    ASSERT_GT(world.root().max_error, 4 * bound);
    const Queries queries(world, 1);
    std::atomic<int> wrong = 0;
    std::vector<std::thread> threads;
    for (std::uint64_t first = 0; first < 400; first += 100) {
        threads.emplace_back([&, first] {
            for (std::uint64_t i = first; i < first + 100; ++i) {
                const auto [x, z] = point(i);
                wrong += std::abs(queries.height(x, z).value_or(-1e9) - made.height_at(x, z)) > bound;
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(wrong, 0);
}

TEST_F(WorldQueries, LoadOnlyWhatIsAskedAboutAndKeepIt) {
    const Queries queries(world);
    queries.height(10, 10);
    const std::uint64_t read = world.bytes_read();
    EXPECT_LT(read, world.summary().total_bytes / 4);
    queries.height(20, 20);
    EXPECT_EQ(world.bytes_read(), read);
}

TEST_F(WorldQueries, RaysHeightsAndNormalsAgree) {
    const Queries queries(world);
    for (std::uint64_t i = 0; i < 200; ++i) {
        const auto [x, z] = point(i);
        const GroundPoint ground = queries.ground(x, z).value();
        EXPECT_NEAR(queries.height(x, z).value(), ground.height, 1e-6);
        const double slope = made.height_at(x + 0.5, z) - made.height_at(x - 0.5, z);
        EXPECT_NEAR(-ground.normal[0] / ground.normal[1], slope, 0.08);

        const std::array<double, 3> eye{1000, made.side, -3000};
        const RayHit hit = queries.cast(eye, {x - eye[0], ground.height - eye[1], z - eye[2]}).value();
        EXPECT_NEAR(hit.position[0], x, 1e-4);
        EXPECT_NEAR(hit.position[1], ground.height, 1e-4);
        EXPECT_NEAR(hit.distance, std::hypot(x - eye[0], ground.height - eye[1], z - eye[2]), 1e-4);
        EXPECT_FALSE(queries.cast(eye, {x - eye[0], ground.height - eye[1], z - eye[2]}, hit.distance - 1));
    }
}

TEST_F(WorldQueries, ALevelRayStopsAtTheFirstHill) {
    const Queries queries(world);
    const double y = 0.12 * made.side;
    const RayHit hit = queries.cast({-made.side, y, 0}, {1, 0, 0}).value();
    EXPECT_NEAR(made.height_at(hit.position[0], 0), y, bound);
    for (double x = -made.side / 2; x < hit.position[0] - 1; x += 500) EXPECT_LT(queries.height(x, 0).value(), y);
}

TEST_F(WorldQueries, FindNothingOffTheEdgeOrForNonsense) {
    const double nan = std::nan("");
    for (const Queries& queries : {Queries(world), Queries(World(world.root()))}) {
        EXPECT_FALSE(queries.height(made.side, 0));
        EXPECT_FALSE(queries.height(nan, 0));
        EXPECT_FALSE(queries.ground(0, nan));
        EXPECT_FALSE(queries.cast({0, made.side, 0}, {0, 1, 0}));
        EXPECT_FALSE(queries.cast({0, made.side, 0}, {0, 0, 0}));
        EXPECT_FALSE(queries.cast({nan, made.side, 0}, {0, -1, 0}));
    }
}

TEST(KeptMeshQueries, FindTheTopOrTheFloorUnderIt) {
    Terrain terrain = test::slab_terrain({{500, 0}, {100, 200, false}, {100, 300}});
    for (std::size_t i = 0; i < terrain.vertex_weights.size(); ++i) {
        if (terrain.geometry.vertices[i].position[1] == 300) terrain.vertex_weights[i] = {51, 204, 0, 0};
    }
    const Queries queries{World(terrain)};
    EXPECT_NEAR(queries.height(0.01, 0.02).value(), 0.3, 1e-9);
    EXPECT_NEAR(queries.ground(0.01, 0.02).value().weights[1], 0.8, 1e-6);
    EXPECT_NEAR(queries.ground(0.01, 0.02, 0.25).value().height, 0, 1e-9);
    const RayHit roof = queries.cast({0, 0.05, 0}, {0, 7, 0}).value();
    EXPECT_NEAR(roof.distance, 0.15, 1e-9);
    EXPECT_EQ(roof.normal[1], -1);
}

TEST(MapQueries, FilterTheWeightsAndLeaveTheLowerLayersWhatTheUpperOnesDoNotTake) {
    Terrain terrain = test::slab_terrain({{500, 0}});
    terrain.vertex_weights.clear();
    const auto by_column = [](auto texel) {
        Texture map{TextureFormat::rgba8, 4, 4, {{}}};
        for (int i = 0; i < 16; ++i) std::ranges::copy(texel(i % 4), std::back_inserter(map.levels[0]));
        return map;
    };
    terrain.maps.exact_weights = by_column([](int x) { return x < 2 ? Rgba8{255, 0, 0, 0} : Rgba8{0, 0, 0, 255}; });
    terrain.maps.upper_weights = by_column([](int) { return Rgba8{0, 51, 0, 0}; });
    const auto weights = Queries(World(terrain)).ground(0.0625, 0.3).value().weights;
    EXPECT_NEAR(weights[0], 0.25 * 0.8, 1e-5);
    EXPECT_NEAR(weights[3], 0.75 * 0.8, 1e-5);
    EXPECT_NEAR(weights[5], 0.2, 1e-5);
    EXPECT_NEAR(std::accumulate(weights.begin(), weights.end(), 0.0), 1, 1e-5);
}

}  // namespace
}  // namespace terrabake
