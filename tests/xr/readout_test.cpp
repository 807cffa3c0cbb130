#include "viewer/xr/readout.h"

#include <algorithm>
#include <random>

#include "core/ground.h"
#include "support/terrains.h"
#include "xr/poses.h"

namespace terrabake::xr {
namespace {

using Lines = std::vector<std::string>;

TileStream pointable(Terrain terrain) {
    return {World(std::move(terrain)), {.rays = true}, 1};
}

Terrain rough_terrain(std::mt19937& random) {
    Mesh mesh;
    mesh.lattice = {{-0.5, 0, -0.5}, {0.05, 0.001, 0.05}};
    constexpr std::uint32_t side = 21;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        mesh.points.push_back(
            {static_cast<int>(i % side), static_cast<int>(random() % 200), static_cast<int>(i / side)});
        if (i % side == 0 || i < side) continue;
        mesh.triangles.insert(mesh.triangles.end(), {{i, i - side, i - 1}, {i - 1, i - side, i - side - 1}});
    }
    return test::terrain_of(std::move(mesh), MeshKind::grid);
}

TEST(Pointing, FindsTheFirstPointOfTheGroundAlongAnyRay) {
    std::mt19937 random(3);
    const Terrain terrain = rough_terrain(random);
    const Ground ground(terrain.geometry);
    const TileStream tiles = pointable(terrain);
    const auto any = [&] { return std::uniform_real_distribution(-0.49, 0.49)(random); };
    for (int trial = 0; trial < 60; ++trial) {
        const glm::dvec3 from(any(), 0.25, any());
        const glm::dvec3 towards = trial == 0 ? glm::dvec3(from.x, -0.01, from.z) : glm::dvec3(any(), -0.01, any());
        const glm::dvec3 hit = tiles.point_along(from, towards - from).value_or(from);
        const auto clearance = [&](const glm::dvec3& p) {
            return p.y - ground.at(p.x, p.z).value_or(Ground::Point{}).height;
        };
        EXPECT_NEAR(clearance(hit), 0, 1e-6);
        for (int step = 0; step < 50; ++step) EXPECT_GT(clearance(glm::mix(from, hit, step / 50.0)), 0);
    }
}

TEST(Pointing, StopsAtWaterAndFindsNothingThroughTheBaseOrBehind) {
    std::mt19937 random(4);
    Terrain terrain = rough_terrain(random);
    terrain.water.vertices = {{{-1, 0.3F, -1}, {0, 1, 0}}, {{0, 0.3F, 1}, {0, 1, 0}}, {{1, 0.3F, -1}, {0, 1, 0}}};
    terrain.water.indices = {0, 1, 2};
    const TileStream tiles = pointable(terrain);
    EXPECT_TRUE(is_at(tiles.point_along({0, 1, 0}, {0, -1, 0}).value_or(glm::dvec3()), {0, 0.3F, 0}));
    EXPECT_FALSE(tiles.point_along({0, 1, 0}, {0, 1, 0}));
    EXPECT_FALSE(tiles.point_along({1, -0.06, 0.01}, {-1, 0.1, 0}));
}

Terrain surveyed_slab() {
    Terrain terrain = test::slab_terrain({{500, 100}});
    terrain.size[1] = 0.1;
    terrain.place =
        Placement{25'000, 2, -400, "EPSG:4326", {}, {2, 2}, {{179.9, 0.1}, {180.1, 0.1}, {179.9, -0.1}, {180.1, -0.1}}};
    return terrain;
}

TEST(DescribePoint, GivesTrueElevationsAndEachHemisphere) {
    Terrain terrain = surveyed_slab();
    EXPECT_EQ(describe_point(terrain, {-0.25, 0.2, -0.5}), (Lines{"2,100 m", "0.1000° N  179.9500° E"}));
    EXPECT_EQ(describe_point(terrain, {0.25, 0, 0.25}), (Lines{"−400 m", "0.0500° S  179.9500° W"}));
    terrain.place = Placement{100, 1, -0.02};
    EXPECT_EQ(describe_point(terrain, {0, 0.0345, 0}), Lines{"3.4 m"});
    EXPECT_EQ(describe_point(terrain, {0, 0, 0}), Lines{"0.0 m"});
    terrain.place.reset();
    EXPECT_EQ(describe_point(terrain, {0, 0.04321, 0}), Lines{"4.3 cm"});
}

TEST(Readout, TellsOfTheSameSpotHoweverTheTerrainStands) {
    const Terrain terrain = surveyed_slab();
    const TileStream tiles = pointable(terrain);
    Readout readout(tiles);
    const glm::mat4 model = model_matrix({{turned(70), {1, 0.7F, -2}}, 0.4F}, extent_of(terrain));
    const glm::vec3 spot(model * glm::vec4(-0.25F, 0.1F, 0.25F, 1));
    const Pose head{turned(0), {0, 1.6F, 0}};
    const Hands hands{Hand{.aim = aimed({0.2F, 1.3F, 0}, spot)}, Hand{.aim = head}};
    const std::vector<Card> cards = readout.update(head, hands, 0, model);
    for (const char* line : {"850 m", "0.0500° S  179.9500° E"})
        EXPECT_EQ(std::ranges::count(cards, line, &Card::text), 1);
    EXPECT_TRUE(
        std::ranges::any_of(cards, [&](const Card& card) { return bool(is_at(card.pose.position, spot, 1e-4F)); }));
    EXPECT_TRUE(readout.update(head, {}, 0.01, model).empty());
}

TEST(ExtentOf, HoldsALegendThatStandsBesideTheBase) {
    Terrain terrain = test::slab_terrain({{500, 100}, {500, -20}});
    terrain.markings.vertices = {{{0, -0.02F, 0.6F}}};
    EXPECT_TRUE(is_at(extent_of(terrain).foot, {0, -0.02F, 0.05F}));
    EXPECT_TRUE(is_at(extent_of(terrain).size, {1, 0.12F, 1.1F}));
}

}  // namespace
}  // namespace terrabake::xr
