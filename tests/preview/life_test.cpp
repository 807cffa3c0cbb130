#include <gtest/gtest.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "core/random.h"
#include "core/shading_constants.h"
#include "field/sun_shadow.h"
#include "preview/overlaid.h"
#include "write/preview/preview.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

/// Level and red, 100 m a side.
Terrain life_plain() {
    Terrain terrain = test::red_land(3, [](double, double) { return 0; });
    Geometry& geometry = terrain.geometry;
    for (const int axis : {0, 2}) {
        terrain.size[axis] *= 100;
        geometry.lattice.origin[axis] *= 100;
        geometry.lattice.step[axis] *= 100;
    }
    geometry.chunks[0].bounds = bounds_of(geometry.lattice, geometry.vertices);
    terrain.look = Look::life;
    return terrain;
}

TEST(LifeLook, ATextureDoesNotRepeatButKeepsItsContrast) {
    Terrain terrain = life_plain();
    const auto speckle = [](int x, int y) { return test::grey(random_unit(x, y) < 0.5F ? 0 : 255); };
    terrain.layers[0].colour = mipmapped_texture(test::painted(16, 16, speckle), TextureFormat::bc3_srgb);
    // The mean difference between points that lie whole tiles apart.
    const auto unlikeness = [&] {
        const Shader shader(terrain);
        const auto red_at = [&](float x, float z) {
            return shader.surface_at({.position = {x, 0, z}, .normal = {0, 1, 0}, .weights = {1, 0, 0, 0}}).albedo.r;
        };
        float sum = 0;
        for (int i = 0; i < 500; ++i) {
            const glm::vec2 at(40 * random_unit(i, 1), 40 * random_unit(i, 2));
            sum += std::abs(red_at(at.x, at.y) - red_at(at.x - 3, at.y));
        }
        return sum / 500;
    };
    EXPECT_GT(unlikeness(), 0.1);
    terrain.look = Look::model;
    EXPECT_LT(unlikeness(), 0.001);
}

TEST(LifeLook, UpperLayersCoverTheLowerAndBringTheirRoughness) {
    Terrain terrain = life_plain();
    terrain.layers.resize(4);
    terrain.upper_layers = {{}, {.tint = {0, 0, 1}, .roughness = 0.25F}};
    const Shader shader(terrain);
    const auto at = [&](float share) {
        return shader.surface_at({.normal = {0, 1, 0}, .weights = {1, 0, 0, 0}, .upper_weights = {0, share, 0, 0}});
    };
    EXPECT_EQ(at(0).roughness, 1);
    EXPECT_NEAR(at(1).roughness, 0.25, 1e-5);
    EXPECT_LT(glm::distance(at(0.5F).albedo, glm::vec3(0.25, 0, 0.5)), 1e-4);
}

TEST(LifeLook, APlantStandsUnderASkyAndShadesTheGroundAwayFromTheSun) {
    Terrain terrain = life_plain();
    SpeciesPart card{.indices = {0, 1, 2}, .faces_eye = true};
    for (const auto& [x, y] : {std::pair{-3.0F, 0.0F}, {3, 0}, {0, 10}}) {
        card.vertices.push_back({{x, y, 0}, {0, 1, 0}, {}, {0, 255, 0, 255}});
    }
    terrain.scatter = {{.name = "tree", .levels = {{card}}, .instances = {{.colour = {255, 255, 255}}}}};
    for (const float azimuth : {0.0F, 90.0F}) {
        const Image picture = render_preview(terrain, {.width = 32,
                                                       .height = 32,
                                                       .azimuth = azimuth,
                                                       .elevation = 0,
                                                       .distance = 30,
                                                       .target = glm::vec3(0, 3, 0)});
        EXPECT_GT(picture.at(16, 16)[1], picture.at(16, 16)[2] + 100);
        EXPECT_GT(picture.at(1, 12)[2], 200);
    }
    const Image shadow = sun_shadow(terrain, direction_to(270, 45));
    const auto sun_at = [&](double x) {
        return shadow.at(static_cast<int>((x / 100 + 0.5) * shadow.width), shadow.height / 2)[1];
    };
    EXPECT_LT(sun_at(5), 80);
    EXPECT_EQ(sun_at(-5), 255);
    EXPECT_EQ(sun_at(13), 255);
    // It has the card's outline, which narrows towards the top.
    const auto beside = [&](double x) {
        return shadow.at(static_cast<int>((x / 100 + 0.5) * shadow.width), static_cast<int>(0.517 * shadow.height))[1];
    };
    EXPECT_LT(beside(2), 80);
    EXPECT_EQ(beside(9), 255);
}

TEST(LifeLook, TexturesRunOnFromTileToTileFarFromTheOrigin) {
    Terrain root = life_plain();
    const auto speckle = [](int x, int y) { return test::grey(random_unit(x, y) < 0.5F ? 0 : 255); };
    root.layers[0].colour = mipmapped_texture(test::painted(16, 16, speckle), TextureFormat::bc3_srgb);
    // The repeats that are left out of a tile's uv change between these two.
    const double border = 48.5 * ShadingConstants{}.pattern_period * root.layers[0].tile_size;
    Terrain west = root;
    Terrain east = root;
    west.tile = {1, {border - 50, 7e4}};
    east.tile = {1, {border + 50, 7e4}};
    const Shader left(west, root);
    const Shader right(east, root);
    float darkest = 1;
    float lightest = 0;
    for (int i = 0; i < 200; ++i) {
        const float z = 100 * random_unit(i) - 50;
        const float pixel = 0.001F * static_cast<float>(1 << i % 10);
        const auto red_at = [&](const Shader& shader, float x) {
            return shader.surface_at({{x, 0, z}, {pixel, 0, 0}, {0, 0, pixel}, {0, 1, 0}, {1, 0, 0, 0}}).albedo.r;
        };
        const float red = red_at(left, 50);
        ASSERT_NEAR(red_at(right, -50), red, 0.01) << z;
        darkest = std::min(darkest, red);
        lightest = std::max(lightest, red);
    }
    EXPECT_GT(lightest - darkest, 0.25);
}

TEST(LifeLook, OnlyTheSmoothPartsOfARoughnessTextureShine) {
    Terrain terrain = life_plain();
    terrain.layers[0].tile_size = 20;
    terrain.layers[0].roughness_texture =
        coarse_texture(test::painted(16, 16, [](int x, int) { return test::grey(x < 8 ? 60 : 255); }));
    // The sun's mirror image is in the middle of the picture.
    const auto blue_at = [&](float x) {
        return render_preview(terrain, {.width = 3,
                                        .height = 3,
                                        .azimuth = 0,
                                        .elevation = 40,
                                        .distance = 3,
                                        .target = glm::vec3(x, 0, 0),
                                        .sun_azimuth = 180,
                                        .sun_elevation = 40})
            .at(1, 1)[2];
    };
    EXPECT_GT(blue_at(5), blue_at(15) + 100);
}

TEST(LifeLook, AKeptMeshWithOcclusionCastsAShadow) {
    Terrain terrain = test::slab_terrain({{500, 0}, {100, 300}});
    terrain.layers[0].tint = {0.3F, 0.3F, 0.3F};
    terrain.vertex_occlusion.assign(terrain.geometry.vertices.size(), 255);
    const auto brightness = [&](float x) {
        return render_preview(terrain, {.width = 3,
                                        .height = 3,
                                        .elevation = 90,
                                        .distance = 0.1F,
                                        .target = glm::vec3(x, 0, 0),
                                        .sun_azimuth = 270,
                                        .sun_elevation = 45})
            .at(1, 1)[0];
    };
    const int lit = brightness(-0.3F);
    EXPECT_LT(brightness(0.3F), lit - 50);
    terrain.vertex_occlusion.clear();
    EXPECT_EQ(brightness(0.3F), lit);

    terrain.vertex_occlusion.assign(terrain.geometry.vertices.size(), 255);
    const SpeciesPart post{{{{0, 0, -0.1F}}, {{0, 0, 0.1F}}, {{0, 0.1F, 0.1F}}}, {0, 1, 2}};
    terrain.scatter = {{.levels = {{post}}, .roots = {{-0.36F, 0, 0}, {-0.36F, 0, 0}}, .instances = {{}}}};
    EXPECT_LT(brightness(-0.3F), lit - 30);
}

}  // namespace
}  // namespace terrabake
