#include "write/preview/preview.h"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <set>

#include "core/geometry.h"
#include "core/plinth.h"
#include "core/shading_constants.h"
#include "field/sun_shadow.h"
#include "material/mips.h"
#include "mesh/keep.h"
#include "support/dressed.h"
#include "support/meshes.h"
#include "support/remarks.h"
#include "support/surfaces.h"
#include "viewer/view_flags.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

using test::dressed;
using test::sample_surface;
using test::set_from;

constexpr glm::vec4 first_layer(1, 0, 0, 0);

/// Pure red, base and all, so that a pixel's green says how much backdrop it shows.
MaterialSet all_red() {
    return set_from("base-tint = 'ff0000'\n[[layer]]\ntint = 'ff0000'");
}

Heightfield level_ground() {
    return sample_surface(3, 3, [](double, double) { return 0; });
}

/// One-centimetre checks.
MaterialSet chequered() {
    const test::ScratchFolder folder;
    test::save_png(folder / "checks.png",
                   test::painted(32, 32, [](int x, int y) { return test::grey((x / 16 + y / 16) % 2 * 255); }));
    return set_from("[[layer]]\ntexture = 'checks.png'\ntile = '2cm'", folder);
}

Terrain kept_cube(const MaterialSet& set) {
    Terrain terrain;
    terrain.mesh_kind = MeshKind::keep;
    terrain.size = {1, 1, 1};
    terrain.geometry = pack_geometry(mesh_keep(test::cube(1), {}).mesh);
    test::dress_terrain(terrain, nullptr, set, {});
    return terrain;
}

/// How often the middle row, or column, turns from dark to light or back.
int checks_across(const Image& picture, bool downward) {
    std::vector<int> line(picture.width);
    for (int i = 0; i < picture.width; ++i) {
        line[i] = picture.at(downward ? picture.width / 2 : i, downward ? i : picture.height / 2)[1];
    }
    const int middle = (std::ranges::min(line) + std::ranges::max(line)) / 2;
    int turns = 0;
    for (int i = 1; i < picture.width; ++i) turns += (line[i] > middle) != (line[i - 1] > middle) ? 1 : 0;
    return turns;
}

/// Shows ten centimetres each way.
Image look_squarely_at(const Terrain& terrain, const glm::vec3& target, float azimuth, float elevation) {
    return render_preview(terrain, {.width = 100,
                                    .height = 100,
                                    .azimuth = azimuth,
                                    .elevation = elevation,
                                    .field_of_view = 90,
                                    .distance = 0.05F,
                                    .target = target});
}

TEST(Triplanar, ATextureOnAVerticalWallIsStretchedNoMoreThanOnTheGround) {
    const MaterialSet set = chequered();
    const Terrain cube = kept_cube(set);
    // A cliff that faces +Z, half a metre tall and one cell of 4 mm deep, in a height field that has maps.
    const Terrain cliff = dressed(sample_surface(33, 257, [](double, double z) { return z < 0.002 ? 0.5 : 0; }), set);
    for (const Image& picture :
         {look_squarely_at(cube, {0.405, 0.5, 0.405}, 180, 90), look_squarely_at(cube, {0.405, 0.405, 0.5}, 180, 0),
          look_squarely_at(cube, {-0.5, 0.005, 0.005}, 270, 0), look_squarely_at(cliff, {0.005, 0, 0.305}, 180, 90),
          look_squarely_at(cliff, {0.005, 0.255, 0.002}, 180, 0)}) {
        EXPECT_EQ(checks_across(picture, false), 10);
        EXPECT_EQ(checks_across(picture, true), 10);
    }
}

TEST(Triplanar, DistantChecksAverageToGreyWithNoMoire) {
    const Terrain checks = dressed(level_ground(), chequered());
    const Terrain even = dressed(level_ground(), set_from("[[layer]]\ntint = 'bcbcbc'"));
    const ViewOptions far_off{.width = 40, .height = 25};
    const Image expected = render_preview(even, far_off);
    const Image picture = render_preview(checks, far_off);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) ASSERT_NEAR(picture.pixels[i][1], expected.pixels[i][1], 3);
}

TEST(Triplanar, ANormalTexturesGreenLeansToTheTopOfItsPicture) {
    Terrain terrain = kept_cube(all_red());
    terrain.layers[0].normal = mipmapped_texture(test::painted(4, 4,
                                                               [](int, int) {
                                                                   return Rgba8{128, 255, 0, 0};
                                                               }),
                                                 TextureFormat::bc5);
    const Shader shader(terrain);
    EXPECT_NEAR(shader.surface_at({.normal = {0, 1, 0}, .weights = first_layer}).normal.z, -std::sqrt(0.5), 0.01);
    EXPECT_NEAR(shader.surface_at({.normal = {1, 0, 0}, .weights = first_layer}).normal.y, std::sqrt(0.5), 0.01);
    EXPECT_NEAR(shader.surface_at({.normal = {0, 0, -1}, .weights = first_layer}).normal.y, std::sqrt(0.5), 0.01);
}

TEST(Triplanar, AnUprightSliverTakesTheLightOfTheLandAroundUnlessTheMeshIsKept) {
    const Fragment sliver{.dx = {0.001, 0, 0}, .dy = {0, -0.001, 0}, .normal = {0, 1, 0}, .weights = first_layer};
    const Terrain land = dressed(level_ground(), all_red(), {.maps = false});
    const Terrain cube = kept_cube(all_red());
    EXPECT_NEAR(Shader(land).surface_at(sliver).normal.y, 1, 1e-6);
    EXPECT_NEAR(Shader(cube).surface_at(sliver).normal.z, 1, 1e-6);
}

TEST(Triplanar, RainFallsDownAWall) {
    const Terrain terrain = kept_cube(load_material_set("rain"));
    const float cell = terrain.layers[0].tile_size / 8;
    const auto period = static_cast<int>(ShadingConstants{}.rain_period);
    // The head of a drop is the one place where there is much red. Each glyph is read whole, from a small mip.
    const auto head_row = [&](float time) {
        const Shader shader(terrain, time);
        std::vector<float> redness(period);
        for (int row = 0; row < period; ++row) {
            const glm::vec3 glow =
                shader
                    .surface_at(
                        {{cell / 2, -(row + 0.5F) * cell, 0.5}, {cell, 0, 0}, {0, -cell, 0}, {0, 0, 1}, first_layer})
                    .glow;
            redness[row] = glow.r / glow.g;
        }
        return static_cast<int>(std::ranges::max_element(redness) - redness.begin());
    };
    const int fallen = (head_row(1) - head_row(0) + period) % period;
    EXPECT_GE(fallen, 0.4 * ShadingConstants{}.rain_speed - 1);
    EXPECT_LE(fallen, ShadingConstants{}.rain_speed + 1);
}

TEST(Preview, TheDefaultViewFillsThePictureAndCutsNothingOff) {
    const Terrain terrain = dressed(test::hills(33, 17), all_red());
    for (const auto& [width, height, azimuth] : {std::array{160, 100, 152}, {60, 120, 40}, {240, 50, 270}}) {
        const Image picture =
            render_preview(terrain, {.width = width, .height = height, .azimuth = static_cast<float>(azimuth)});
        glm::vec2 low(1);
        glm::vec2 high(0);
        for (int i = 0; i < width * height; ++i) {
            if (picture.pixels[i][0] < picture.pixels[i][1] + 20) continue;
            const glm::vec2 at = (glm::vec2(glm::ivec2(i % width, i / width)) + 0.5F) / glm::vec2(width, height);
            low = glm::min(low, at);
            high = glm::max(high, at);
        }
        EXPECT_GT(std::min({low.x, low.y, 1 - high.x, 1 - high.y}), 0.025);
        EXPECT_GT(std::max(high.x - low.x, high.y - low.y), 0.85);
    }
}

TEST(Preview, EdgesAreAntialiasedAndNoSampleFallsBetweenTriangles) {
    const Terrain terrain = dressed(sample_surface(65, 65, [](double, double) { return 0; }), all_red());
    const Image picture = render_preview(terrain, {.width = 160, .height = 100, .plinth = false});
    std::set<int> greens;
    for (int y = 0; y < picture.height; ++y) {
        std::vector<int> solid;
        for (int x = 0; x < picture.width; ++x) {
            greens.insert(picture.at(x, y)[1] / 16);
            if (picture.at(x, y)[1] == 0) solid.push_back(x);
        }
        EXPECT_TRUE(solid.empty() || solid.back() - solid.front() + 1 == std::ssize(solid)) << y;
    }
    EXPECT_GE(greens.size(), 8);
}

TEST(Preview, GroundThatPassesBehindTheEyeIsDrawnUpToTheHorizon) {
    const Image picture = render_preview(dressed(level_ground(), all_red()), {.width = 64,
                                                                              .height = 64,
                                                                              .azimuth = 100,
                                                                              .elevation = 0,
                                                                              .field_of_view = 90,
                                                                              .distance = 0.1F,
                                                                              .target = glm::vec3(0, 0.01, 0)});
    for (int i = 0; i < 64 * 31; ++i) ASSERT_GT(picture.pixels[i][1], 0) << i;
    for (int i = 64 * 34; i < 64 * 64; ++i) ASSERT_EQ(picture.pixels[i][1], 0) << i;
}

TEST(Preview, HillshadeLiesAsTheImageDoesAndIsTheCosineToTheSun) {
    // Level but for the image's top right quarter, which climbs towards that corner.
    const Heightfield field = sample_surface(49, 49, [](double x, double z) { return std::max(0.0, std::min(x, -z)); });
    const Terrain terrain = dressed(field, all_red());
    const Image picture = render_preview(terrain, parse_view_flags({{"mode", "hillshade"}, {"size", "64x64"}}));
    const auto shade = [](const glm::vec3& normal) {
        return 255 * glm::dot(glm::normalize(normal), direction_to(315, 45));
    };
    for (const auto& [x, y] : {std::pair{0, 0}, {0, 63}, {63, 63}})
        EXPECT_NEAR(picture.at(x, y)[0], shade({0, 1, 0}), 3);
    EXPECT_NEAR(picture.at(40, 4)[0], shade({-1, 1, 0}), 3);
    EXPECT_NEAR(picture.at(60, 24)[0], shade({0, 1, 1}), 3);

    const Image normals = render_preview(terrain, {.width = 9,
                                                   .height = 9,
                                                   .mode = ViewMode::normals,
                                                   .elevation = 90,
                                                   .distance = 0.1F,
                                                   .target = glm::vec3(0.15, 0.15, -0.4)});
    EXPECT_NEAR(normals.at(4, 4)[0], 37, 3);
    EXPECT_NEAR(normals.at(4, 4)[1], 218, 3);
    EXPECT_NEAR(normals.at(4, 4)[2], 128, 3);
}

TEST(Preview, WireframeShowsEdgesAndWeightsShowLayers) {
    const Terrain terrain = dressed(level_ground(), set_from("[[layer]]\n[[layer]]\nheight.above = '-1m'"));
    ViewOptions options{.width = 41, .height = 41, .mode = ViewMode::wireframe, .azimuth = 180, .elevation = 90};
    const Image wires = render_preview(terrain, options);
    EXPECT_LT(wires.at(20, 10)[1], wires.at(23, 10)[1] - 40);
    options.mode = ViewMode::weights;
    const Rgba8 second_layer = render_preview(terrain, options).at(20, 20);
    EXPECT_GT(second_layer[1], 3 * second_layer[0]);
}

TEST(Preview, GrassIsTwoSidedAlphaTestedAndCanBeLeftOut) {
    Terrain terrain = dressed(level_ground(), all_red());
    Grass& grass = terrain.grass;
    for (const auto& [u, v] : {std::pair{0.0F, 0.0F}, {1, 0}, {1, 1}, {0, 1}}) {
        grass.vertices.push_back({{0.2F * u - 0.1F, 0.2F - 0.2F * v, 0}, {0, 1, 0}, {u, v}});
    }
    grass.indices = {0, 1, 2, 0, 2, 3};
    grass.instances = {{.colour = {0, 0, 255}}};
    const auto left_half = [](int x, int) { return Rgba8{255, 255, 255, static_cast<std::uint8_t>(x < 8 ? 255 : 0)}; };
    grass.texture = mipmapped_texture(test::painted(16, 16, left_half), TextureFormat::bc3_srgb);

    ViewOptions options{.width = 40, .height = 40, .azimuth = 180, .distance = 0.3F, .target = glm::vec3(0, 0.05, 0)};
    const auto blue_sides = [&] {
        const Image picture = render_preview(terrain, options);
        return std::pair(picture.at(12, 20)[2] > 100, picture.at(28, 20)[2] > 100);
    };
    EXPECT_EQ(blue_sides(), std::pair(true, false));
    options.azimuth = 0;
    EXPECT_EQ(blue_sides(), std::pair(false, true));
    options.grass = false;
    EXPECT_EQ(blue_sides(), std::pair(false, false));
}

TEST(Preview, DoesNotDependOnThreads) {
    const Terrain terrain = dressed(test::hills(40, 40), load_material_set("alpine"));
    const auto draw = [&] { return render_preview(terrain, {.width = 120, .height = 75}).pixels; };
    EXPECT_TRUE(tbb::task_arena(1).execute(draw) == draw());
}

TEST(SunShadow, ACliffShadesGroundAsFarAsTheSunsAngleSays) {
    const Terrain terrain =
        dressed(sample_surface(257, 9, [](double x, double) { return x < 0 ? 0.1 : 0; }), all_red());
    const Image shadow = sun_shadow(terrain, direction_to(270, 45));
    const auto lit_at = [&](double x) { return shadow.at(static_cast<int>((x + 0.5) * shadow.width), 4)[0]; };
    EXPECT_EQ(lit_at(-0.1), 255);
    EXPECT_EQ(lit_at(0.04), 0);
    EXPECT_NEAR(lit_at(0.096), 128, 40);
    EXPECT_EQ(lit_at(0.2), 255);
    for (const Rgba8& pixel : sun_shadow(terrain, direction_to(90, 5)).pixels) ASSERT_EQ(pixel[0], 255);
}

TEST(Plinth, FacesOutwardAndMovesNeitherFloorNorCamera) {
    const Terrain open = dressed(test::hills(9, 5), all_red(), {.maps = false});
    Terrain staged = open;
    add_plinth(staged);
    const Geometry& geometry = staged.geometry;
    EXPECT_EQ(staged.vertex_weights.size(), geometry.vertices.size());
    EXPECT_EQ(floor_height(staged), floor_height(open));
    EXPECT_LT(glm::distance(frame_view(staged, {}).view[3], frame_view(open, {}).view[3]), 0.002);

    const std::vector<Triangle> triangles = list_triangles(geometry);
    ASSERT_EQ(triangles.size(), triangle_count(open.geometry) + 2 * (8 + 4 + 8 + 4));
    for (std::size_t i = triangle_count(open.geometry); i < triangles.size(); ++i) {
        const auto corner = [&](int n) {
            return to_metres(geometry.lattice, geometry.vertices[triangles[i][n]].position);
        };
        EXPECT_GT(glm::dot(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), corner(0)), 0);
    }

    Terrain again = staged;
    add_plinth(again);
    EXPECT_TRUE(again == staged);
}

TEST(ViewFlags, TakeLengthsWithUnitsAndNameTheFlagThatIsWrong) {
    const ViewOptions options = parse_view_flags({{"mode", "hillshade"},
                                                  {"sun-azimuth", "10"},
                                                  {"target", "10cm,0,-2m"},
                                                  {"distance", "5mm"},
                                                  {"no-grass", "true"}});
    EXPECT_EQ(options.sun_azimuth, 10);
    EXPECT_EQ(options.sun_elevation, 45);
    EXPECT_EQ(options.target, glm::vec3(0.1F, 0, -2));
    EXPECT_EQ(options.distance, 0.005F);
    EXPECT_FALSE(options.grass);
    for (const auto& bad : std::vector<std::pair<const std::string, std::string>>{{"size", "0x10"},
                                                                                  {"size", "9000x10"},
                                                                                  {"target", "1m,2m"},
                                                                                  {"target", "1m,2m,3m,4m"},
                                                                                  {"distance", "2"},
                                                                                  {"distance", "0m"},
                                                                                  {"elevation", "91"},
                                                                                  {"fov", "nan"},
                                                                                  {"mode", "wires"}}) {
        EXPECT_TRUE(test::mentions(test::error_from([&] { parse_view_flags({bad}); }), {"usage: --" + bad.first}));
    }
}

}  // namespace
}  // namespace terrabake
