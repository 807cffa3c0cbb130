#include <gtest/gtest.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "support/dressed.h"
#include "support/surfaces.h"
#include "world_dress/dressed_world.h"

namespace terrabake::test {
namespace {

const Texture& water_map(const Terrain& tile) {
    return tile.water.map;
}
const Texture& drape_of(const Terrain& tile) {
    return tile.drape;
}

const MaterialSet& one_layer() {
    static const MaterialSet set = set_from("[[layer]]\nname = \"turf\"");
    return set;
}

/// Positive on an island with a ragged coast.
double inland(double x, double z) {
    return 0.3 + 0.015 * std::sin(90 * x) * std::sin(70 * z) - std::hypot(x, z);
}

/// A survey of that island, at 1:10000.
ShapedField island(double sea_floor, bool has_void_sea = false) {
    ShapedField survey = shaped(sample_surface(257, 257, [&](double x, double z) {
        return 0.1 * (std::max(inland(x, z), sea_floor) - sea_floor + (inland(x, z) > 0 && sea_floor == 0 ? 0.002 : 0));
    }));
    survey.elevations = survey.place = Placement{.scale = 10'000, .floor_elevation = 1000 * sea_floor};
    for (std::size_t i = 0; i < survey.field.heights.size() && has_void_sea; ++i) {
        survey.voids.push_back(survey.field.heights[i] == 0 ? 1 : 0);
        if (survey.voids.back() != 0) survey.field.heights[i] = 0.001F;
    }
    return survey;
}

/// The furthest from the true coast that a level has water for land or land for water, in cells of the full grid.
double worst_shore(DressedWorld& world, std::uint32_t level) {
    const std::vector<glm::dvec4> map = level_picture(world, level, water_map, 256);
    double worst = 0;
    for (int i = 0; i < 256 * 256; ++i) {
        const glm::dvec2 place = (glm::dvec2(i % 256, i / 256) + 0.5) / 256.0 - 0.5;
        const double truth = 256 * inland(place.x, place.y);
        if ((map[i].x > 128) == (truth > 0)) worst = std::max(worst, std::abs(truth));
    }
    return worst;
}

TEST(WorldWater, TheShoreIsAsFineAsTheLastLevelAndHasNoSeam) {
    for (const auto& [floor, has_voids] : {std::pair(0.0, false), {0.0, true}, {-0.45, false}}) {
        DressedWorld world(island(floor, has_voids), one_layer(), {.grass = {.count = 0}}, 8);
        // The overview's cells are 8 wide, and the coast is up to 2.3 times as steep as a circle's.
        EXPECT_LT(worst_shore(world, world.finest()), 1.5) << floor << has_voids;
        EXPECT_LT(worst_shore(world, 0), 8) << floor << has_voids;
        for (const std::uint32_t level : {1, 2})
            EXPECT_LT(worst_seam(world, level, water_map), 1e-3) << floor << has_voids;
    }
}

TEST(WorldWater, IsCutOnlyAtTheWorldsEdgeAndCoversEachTileToItsRim) {
    DressedWorld world(shaped(hills(150, 100)), one_layer(),
                       {.water = {WaterOptions::Kind::share, 1.1}, .grass = {.count = 0}});
    const Heightfield& field = world.full.field;
    double area = 0;
    std::size_t walls = 0;
    for (const TileKey& key : world.keys(world.finest())) {
        const Terrain& tile = world.tile(key);
        const Water& water = tile.water;
        EXPECT_EQ(water.deepest, world.tile({}).water.deepest);
        for (const WaterVertex& vertex : water.vertices) {
            if (vertex.normal[1] != 0) continue;
            ++walls;
            EXPECT_NEAR(std::max(std::abs(vertex.position[0] + tile.tile.centre[0]) / field.width,
                                 std::abs(vertex.position[2] + tile.tile.centre[1]) / field.depth),
                        0.5, 1e-5);
        }
        for (std::size_t i = 0; i < water.indices.size(); i += 3) {
            const auto corner = [&](int n) {
                return glm::make_vec3(water.vertices[water.indices[i + n]].position.data());
            };
            area += glm::cross(corner(1) - corner(0), corner(2) - corner(0)).y / 2;
        }
    }
    EXPECT_GT(walls, 0U);
    EXPECT_NEAR(area, field.width * field.depth, 1e-5);
}

TEST(WorldDrape, LiesInPlaceOnEveryLevelAtItsOwnResolution) {
    const ScratchFolder folder;
    const auto red = [](double u) { return 128 + 100 * std::sin(40 * u); };
    const std::filesystem::path path = folder / "drape.png";
    save_png(path, painted(300, 200, [&](int x, int y) {
                 return Rgba8{static_cast<std::uint8_t>(red((x + 0.5) / 300)), static_cast<std::uint8_t>(y), 90, 255};
             }));
    DressedWorld world(shaped(hills(151, 101)), one_layer(), {.drape = path, .grass = {.count = 0}});
    const Terrain& corner = world.tile({world.finest(), 0, 0});
    EXPECT_EQ(corner.drape.width, 2 * corner.maps.normal.width);
    for (std::uint32_t level = 0; level <= world.finest(); ++level) {
        const std::vector<glm::dvec4> colours = level_picture(world, level, drape_of, 50);
        glm::dvec2 misses(0);
        for (int i = 0; i < 50 * 50; ++i) {
            const glm::dvec2 uv = (glm::dvec2(i % 50, i / 50) + 0.5) / 50.0;
            misses += glm::abs(glm::dvec2(colours[i]) - glm::dvec2(red(uv.x), 200 * uv.y - 0.5)) / 2500.0;
        }
        // One pixel to the side would miss by 8. The root has only twelve for each wave, as has level 1.
        EXPECT_LT(misses.x, level <= 1 ? 10 : 5) << "level " << level;
        EXPECT_LT(misses.y, level == 1 ? 6 : 4) << "level " << level;
        EXPECT_LT(worst_seam(world, level, drape_of), 20) << "level " << level;
    }
}

TEST(WorldRoutes, RunOnFromTileToTileAndOnlyTheRootHasLabels) {
    WorldDressOptions options{.grass = {.count = 0}};
    options.overlays.files.push_back({.lines = {{{{-0.45, -0.4}, {0.45, -0.3}}}}, .points = {{{0.1, 0.1}, "Hut"}}});
    DressedWorld world(shaped(hills(257, 257)), one_layer(), options);
    const auto faces_eye = [](const MarkingVertex& vertex) { return vertex.offset != std::array<float, 2>{}; };
    ASSERT_TRUE(std::ranges::any_of(world.tile({}).markings.vertices, faces_eye));
    const std::vector<MarkingVertex>& marks = world.tile({}).markings.vertices;
    // The dot is a ball of 5 mm radius on the true ground, and not on the root's coarse mesh.
    EXPECT_NEAR(std::ranges::find_if(marks, faces_eye)->position[1], world.full.field.height_at(0.1, 0.1) + 0.008,
                0.003);
    for (const TileKey& key : world.keys(2)) {
        const Terrain& tile = world.tile(key);
        ASSERT_EQ(tile.markings.vertices.empty(), key.row > 0);
        if (key.row > 0) continue;
        glm::dvec2 reach(1, -1);
        for (const MarkingVertex& vertex : tile.markings.vertices) {
            const double x = vertex.position[0] + tile.tile.centre[0];
            EXPECT_NEAR(vertex.position[2] + tile.tile.centre[1], -0.35 + x / 9, 0.006);
            EXPECT_FALSE(faces_eye(vertex));
            reach = {std::min(reach.x, x), std::max(reach.y, x)};
        }
        EXPECT_NEAR(reach.x, std::max(-0.452, -0.5 + key.column / 4.0), key.column == 0 ? 2e-3 : 1e-4);
        EXPECT_NEAR(reach.y, std::min(0.452, -0.25 + key.column / 4.0), key.column == 3 ? 2e-3 : 1e-4);
    }
}

}  // namespace
}  // namespace terrabake::test
