#include "overlay/water.h"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

#include "material/geography.h"
#include "mesh/mesher.h"
#include "mesh/outlines.h"
#include "mesh/pack.h"
#include "support/remarks.h"
#include "support/surfaces.h"
#include "support/terrains.h"
#include "tbk/picture/block_codec.h"
#include "water_surveys.h"

namespace terrabake {
namespace {

Terrain flooded(ShapedField shaped, const std::string& level = "auto", const MaterialSet& materials = {},
                const Outline* outline = nullptr) {
    Remarks remarks;
    const WaterOptions options = parse_water(level);
    WaterBodies bodies = find_water(shaped, {}, options, remarks);
    MeshOptions meshing;
    meshing.max_triangles = 2000;
    meshing.outline = outline;
    meshing.effort = Effort::fast;
    Terrain terrain = test::terrain_of(mesh_adaptive(shaped.field, shaped.height, meshing).mesh, MeshKind::adaptive);
    terrain.size = {shaped.field.width, shaped.height, shaped.field.depth};
    terrain.place = shaped.place;
    terrain.water = make_water(terrain, &shaped.field, std::move(bodies), options, materials, {}, remarks);
    return terrain;
}

/// Its shore has a radius of a quarter of the model's side, and its corners lie 500 m deep.
double cone(double u, double v) {
    return 1000 * (0.5 - std::hypot(u, v));
}

constexpr double cone_sea_share = 1 - std::numbers::pi / 16;

/// The areas of the level and of the upright triangles, which must all face the way that their normals do.
glm::dvec2 water_areas(const Water& water) {
    glm::dvec2 areas(0);
    for (std::size_t i = 0; i < water.indices.size(); i += 3) {
        const auto corner = [&](std::size_t n) {
            return glm::dvec3(glm::make_vec3(water.vertices.at(water.indices[i + n]).position.data()));
        };
        const glm::dvec3 normal = glm::make_vec3(water.vertices[water.indices[i]].normal.data());
        const double area = glm::dot(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), normal) / 2;
        EXPECT_GE(area, -1e-8);
        areas[normal.y == 1 ? 0 : 1] += area;
    }
    return areas;
}

TEST(Water, TheShoreIsSmoothAndWhereTheGroundPutsIt) {
    const auto level_sea = [](double u, double v) { return std::max(cone(u, v), 0.0); };
    // A level sea's shore is known to about half a cell, and a deep one's far better.
    for (const auto& [terrain, cells] :
         {std::pair(flooded(test::shaped_survey(cone)), 0.12), {flooded(test::shaped_survey(level_sea)), 0.6}}) {
        EXPECT_NEAR(terrain.water.share, cone_sea_share, 0.003);
        const ShoreDistance shore(terrain.water);
        const double texels = terrain.water.map.width;
        for (int degree = 0; degree < 360; ++degree) {
            const glm::dvec2 way(std::cos(glm::radians(1.0 * degree)), std::sin(glm::radians(1.0 * degree)));
            for (const double inland : {-4.0, 0.0, 4.0}) {
                ASSERT_NEAR(8 * shore.at(0.5 + way * (0.25 - inland / texels)), inland,
                            cells * texels / 128 + std::abs(inland) / 16)
                    << degree;
            }
        }
    }
}

TEST(Water, DepthShowsOnlyWhereTheSurveyHasIt) {
    const Water level =
        flooded(test::shaped_survey([](double u, double v) { return std::max(cone(u, v), 0.0); })).water;
    EXPECT_EQ(level.deepest, 0);
    EXPECT_TRUE(level.indices.empty());

    const Terrain deep = flooded(test::shaped_survey(cone));
    const double deepest = -cone(1, 1);
    EXPECT_NEAR(deep.water.deepest, deep.size[1] * deepest / (deepest + 500), 1e-6);
    const Image map = decompress_level(deep.water.map, 0);
    EXPECT_NEAR(map.at(0, map.height / 2)[1], 255 * std::sqrt(500 / deepest), 2);
    EXPECT_EQ(map.at(map.width / 2, map.height / 2)[1], 0);
}

TEST(Water, DeepWaterIsClosedByALevelSurfaceAndCutFaces) {
    const Terrain terrain = flooded(test::shaped_survey([](double u, double) { return 1000 * u; }));
    const double level = terrain.size[1] / 2;
    for (const WaterVertex& vertex : terrain.water.vertices) {
        if (vertex.normal[1] == 1) {
            ASSERT_NEAR(vertex.position[1], level, 1e-6);
        } else {
            ASSERT_NEAR(vertex.position[0] * vertex.normal[0] + vertex.position[2] * vertex.normal[2], 0.5, 1e-6);
        }
    }
    const glm::dvec2 areas = water_areas(terrain.water);
    EXPECT_GE(areas[0], 0.5 - 1e-6);
    EXPECT_NEAR(areas[1], 1.5 * level, 1e-4);  // One whole side, and two wedges.
    EXPECT_LT(terrain.water.indices.size(), 3 * 20);
}

TEST(Water, FollowsAnOutlineWithAHole) {
    const OutlineRing diamond{{0.5, 0}, {0, 0.5}, {-0.5, 0}, {0, -0.5}};
    const OutlineRing hole{{-0.3, -0.1}, {-0.1, -0.1}, {-0.1, 0.1}, {-0.3, 0.1}};
    const std::vector<std::vector<OutlineRing>> polygons{{diamond, hole}};
    const Outline outline = polygon_outline(polygons, 1, 1);
    const Terrain terrain =
        flooded(test::shaped_survey([](double u, double) { return 1000 * u; }), "auto", {}, &outline);
    EXPECT_NEAR(terrain.water.share, 0.21 / 0.46, 0.005);
    const glm::dvec2 areas = water_areas(terrain.water);
    EXPECT_NEAR(areas[0], 0.21 + 0.015, 0.016);  // It runs on under the land for a few cells.
    EXPECT_NEAR(areas[1], terrain.size[1] * (std::sqrt(0.5) / 2 + 0.8 * 0.2), 1e-3);
}

TEST(Water, TheSeaDoesNotCoverALakeThatLiesLower) {
    const auto land = [](double u, double v) {
        return u < 0 ? 400 * (u + 0.5) : std::max(-100.0, std::min(200.0, 1500 * std::hypot(u - 0.5, v) - 400));
    };
    const Water water = flooded(test::shaped_survey(land)).water;
    EXPECT_NEAR(water.share, 0.25 + std::numbers::pi / 100, 0.01);
    ASSERT_FALSE(water.vertices.empty());
    for (const WaterVertex& vertex : water.vertices) ASSERT_LT(vertex.position[0], 0.1);
}

TEST(Water, ALevelIsAnElevationOrAShare) {
    EXPECT_NEAR(flooded(test::shaped_survey(cone), "250m").water.share, 1 - std::numbers::pi / 64, 0.003);
    EXPECT_NEAR(flooded(test::shaped_survey([](double u, double) { return 900 + 100 * u; }), "30%").water.share, 0.3,
                0.003);
    EXPECT_EQ(flooded(test::shaped_survey(cone), "off").water, Water{});
    EXPECT_EQ(flooded(test::shaped_survey(cone), "-2km").water, Water{});
    const auto void_sea = [](double u, double v) { return cone(u, v) > 0 ? cone(u, v) + 1 : NAN; };
    EXPECT_NEAR(flooded(test::shaped_survey(void_sea), "0").water.share, cone_sea_share, 0.01);
    EXPECT_TRUE(test::mentions(test::error_from([] { parse_water("12"); }), {"usage", "12m"}));
}

TEST(Water, AnImageHasWaterOnlyFromALevelOrItsMaterials) {
    const ShapedField image{
        test::sample_surface(65, 65, [](double x, double z) { return 1e-4 * std::max(cone(2 * x, 2 * z), 0.0); }),
        0.05};
    EXPECT_EQ(flooded(image).water, Water{});
    EXPECT_NEAR(flooded(image, "25mm").water.share, 1 - std::numbers::pi / 64, 0.003);
    EXPECT_NEAR(flooded(image, "auto", {.sea_level = {{Level::Unit::share, 0.09}}}).water.share, cone_sea_share, 0.005);
}

TEST(Water, AKeptMeshCanBeFlooded) {
    Terrain terrain = test::grid_terrain(test::sample_surface(9, 9, [](double x, double) { return 0.1 * (x + 0.5); }));
    terrain.mesh_kind = MeshKind::keep;
    Remarks remarks;
    EXPECT_NEAR(make_water(terrain, nullptr, {}, parse_water("40%"), {}, {}, remarks).share, 0.4, 0.003);
}

TEST(Water, NoGrassGrowsInItAndPercentilesLeaveItOut) {
    const ShapedField shaped = test::shaped_survey(cone);
    const Terrain terrain = flooded(shaped);
    const Rule upper_half{
        .bounds = {{Measure::height, true, {{Level::Unit::percentile, 0.5}}}}, .softness = 0, .noise = 0};
    const MaterialSet set{.layers = {{.grass = 0.5F}, {.grass = 1, .rules = {upper_half}}}};
    const auto grass = grass_suitability(terrain, &shaped.field, set, 0);
    // Half of the island lies within 0.177 of its middle.
    EXPECT_EQ(grass({0.17, 0, 0}, {}), 1);
    EXPECT_EQ(grass({0.185, 0, 0}, {}), 0.5);
    EXPECT_EQ(grass({0.25, 0, 0}, {}), 0);
    EXPECT_EQ(grass({0.4, 0, 0}, {}), 0);
}

TEST(Water, DoesNotDependOnThreads) {
    const auto bake = [] {
        return flooded(test::shaped_survey([](double u, double v) { return cone(u, v) + 80 * test::bumps(u, v); }))
            .water;
    };
    EXPECT_TRUE(tbb::task_arena(1).execute(bake) == bake());
}

}  // namespace
}  // namespace terrabake
