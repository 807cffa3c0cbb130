#include "scatter/species.h"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/grass_pose.h"
#include "overlay/water.h"
#include "scatter/grass/grass.h"
#include "scatter/placing.h"
#include "support/dressed.h"
#include "support/remarks.h"
#include "support/surfaces.h"
#include "support/terrains.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

/// 200 m square, rising by 40 m along X. Its second layer, "top", has the upper half.
class Hillside : public ::testing::Test {
protected:
    Hillside() {
        field.width = field.depth = 200;
        terrain = test::grid_terrain(field);
        terrain.look = Look::life;
    }

    MaterialSet set_with(const std::string& more) const {
        return test::set_from(
            "[[layer]]\ngrass = 1\n[[layer]]\nname = 'top'\nheight.above = '50%'\nsoftness = 0\nnoise = 0\n" + more,
            folder);
    }

    std::vector<Species> place(const std::string& species) {
        return place_species(terrain, &field, set_with(species), {}, remarks);
    }

    Heightfield field = test::sample_surface(33, 33, [](double x, double) { return 40 * (x + 0.5); });
    Terrain terrain;
    test::ScratchFolder folder;
    Remarks remarks;
};

std::string bushes(const std::string& spacing, const std::string& more = "") {
    return "[[scatter]]\nmesh = 'bush'\nspacing = '" + spacing + "'\n" + more + "\n";
}

float least_gap(const Species& a, const Species& b) {
    std::vector<glm::vec3> others;
    others.reserve(b.instances.size());
    for (const GrassInstance& other : b.instances) others.push_back(root_of(b.roots, other));
    float least = HUGE_VALF;
    for (std::size_t i = 0; i < a.instances.size(); ++i) {
        const glm::vec3 root = root_of(a.roots, a.instances[i]);
        for (std::size_t j = &a == &b ? i + 1 : 0; j < others.size(); ++j)
            least = std::min(least, std::hypot(root.x - others[j].x, root.z - others[j].z));
    }
    return least;
}

TEST_F(Hillside, SpeciesKeepTheirSpacingAndClearOfEachOther) {
    const std::vector<Species> all = place(bushes("4m") + bushes("12m"));
    EXPECT_NEAR(static_cast<double>(all[1].instances.size()), 0.36 * 200 * 200 / 144, 20);
    EXPECT_GT(all[0].instances.size(), 700);
    EXPECT_GT(least_gap(all[0], all[0]), 3.999);
    EXPECT_GT(least_gap(all[1], all[1]), 11.999);
    EXPECT_GT(least_gap(all[0], all[1]), 3.999);
}

TEST_F(Hillside, TheyStandOnTheGroundWhereTheirRulesAndLayersSayAndNotInWater) {
    terrain.water = make_water(terrain, &field, flood_field(field, 10), {}, {}, {}, remarks);
    const std::vector<Species> all = place(
        bushes("4m", "on = 'top'\nheight.below = '75%'\nsoftness = 0\nnoise = 0\nlean = 1\ncolors = '804000:ff4000'") +
        bushes("5m"));
    ASSERT_GT(all[0].instances.size(), 100);
    for (const GrassInstance& instance : all[0].instances) {
        const glm::vec3 root = root_of(all[0].roots, instance);
        ASSERT_TRUE(root.x > 0 && root.x < 50) << root.x;
        ASSERT_NEAR(root.y, 20 + root.x / 5, 0.01);
        ASSERT_NEAR(instance.up[0] / 32767.0, -0.196, 0.002);
        ASSERT_TRUE(instance.colour[0] >= 0x80 && instance.colour[1] == 0x40);
    }
    ASSERT_GT(all[1].instances.size(), 100);
    for (const GrassInstance& instance : all[1].instances) {
        ASSERT_GT(root_of(all[1].roots, instance).x, -50);
        ASSERT_EQ(instance.up, (std::array<std::int16_t, 2>{}));
    }
}

TEST_F(Hillside, TheyKeepOffARoute) {
    const auto on_route = [](const Species& species) {
        return std::ranges::count_if(
            species.instances, [&](const GrassInstance& one) { return std::abs(root_of(species.roots, one).z) < 5; });
    };
    const Species without = place(bushes("2m"))[0];
    ASSERT_GT(on_route(without), 100);
    for (const auto& [x, z] : {std::pair{-100.0F, -5.0F}, {-100, 5}, {100, 5}, {100, -5}}) {
        terrain.markings.vertices.push_back({.position = {x, 20 + x / 5, z}, .ink = {255, 0, 0, 255}});
    }
    terrain.markings.indices = {0, 1, 2, 0, 2, 3};
    const Species with = place(bushes("2m"))[0];
    EXPECT_EQ(on_route(with), 0);
    EXPECT_GT(with.instances.size(), without.instances.size() * 85 / 100);
}

TEST_F(Hillside, OnAKeptMeshTheyStandOnItsTop) {
    // A metre's square, with a roof 30 cm above its middle.
    terrain = test::slab_terrain({{500, 0}, {100, 300}});
    const MaterialSet set = test::set_from("[[layer]]\n" + bushes("2cm"), folder);
    const Species species = place_species(terrain, nullptr, set, {}, remarks).at(0);
    int on_roof = 0;
    for (const GrassInstance& instance : species.instances) {
        const glm::vec3 root = root_of(species.roots, instance);
        const bool is_on_roof = std::max(std::abs(root.x), std::abs(root.z)) < 0.1F;
        ASSERT_NEAR(root.y, is_on_roof ? 0.3 : 0, 1e-3);
        on_roof += is_on_roof ? 1 : 0;
    }
    EXPECT_NEAR(on_roof, 36, 12);
    EXPECT_NEAR(static_cast<double>(species.instances.size()), 900, 80);
}

TEST_F(Hillside, StrengthThinsInProportionAndAnyLeadingPartIsSpread) {
    const std::vector<GrassInstance> full = place(bushes("2m"))[0].instances;
    EXPECT_NEAR(static_cast<double>(place(bushes("2m", "strength = 0.25"))[0].instances.size()) /
                    static_cast<double>(full.size()),
                0.25, 0.03);
    const auto in_north = std::count_if(full.begin(), full.begin() + 400,
                                        [](const GrassInstance& one) { return one.position[2] < 32768; });
    EXPECT_NEAR(static_cast<double>(in_north), 200, 40);
    EXPECT_TRUE(tbb::task_arena(1).execute([&] { return place(bushes("2m"))[0].instances; }) == full);
}

TEST_F(Hillside, ALimitWidensTheSpacingAndNoRoomIsAWarning) {
    const std::vector<Species> all =
        place(bushes("1mm", "limit = 500") + bushes("5m", "name = 'heather'\nheight.above = '1km'"));
    EXPECT_TRUE(all[0].instances.size() > 430 && all[0].instances.size() <= 500) << all[0].instances.size();
    EXPECT_EQ(test::inferred(remarks, "scatter"), "thinned (--materials)");
    EXPECT_TRUE(test::mentions(test::warnings_of(remarks), {"\"heather\" finds no room"}));
    EXPECT_TRUE(test::mentions(test::error_from([&] { place(bushes("5m", "on = 'tpo'")); }), {"set.toml:", "top"}));
    EXPECT_TRUE(
        test::mentions(test::error_from([&] { place("[[scatter]]\nmesh = 'bush'"); }), {"set.toml:", "spacing"}));
}

TEST_F(Hillside, AUsersMeshIsStoodOnItsUndersideAndSized) {
    folder.write("post.obj", "v 50 7 50\nv 52 7 50\nv 51 11 50\nf 1 2 3\n");
    const MaterialSet set = set_with("[[scatter]]\nmesh = 'post.obj'\nspacing = '20m'\nsize = '2m'\nlife-only = true");
    EXPECT_EQ(set.files.back(), folder / "post.obj");
    const std::vector<Species> all = scatter_species(terrain, &field, set, {}, remarks);
    ASSERT_EQ(all.size(), 1);
    const std::vector<SpeciesVertex>& vertices = all[0].levels.at(0).at(0).vertices;
    EXPECT_EQ(std::ranges::max(vertices, {}, [](const SpeciesVertex& vertex) { return vertex.position[1]; }).position,
              (std::array{0.0F, 2.0F, 0.0F}));
    terrain.look = Look::model;
    EXPECT_TRUE(scatter_species(terrain, &field, set, {}, remarks).empty());
}

TEST_F(Hillside, LifeHasTrueSizesAndAMeadowWhereGrassGrows) {
    const MaterialSet set = set_with("pattern = 'sand'\ngrass = 0");
    test::dress_terrain(terrain, &field, set, {});
    EXPECT_LT(terrain.layers[0].tile_size, 5);
    EXPECT_LT(terrain.layers[1].tile_size, 5);
    EXPECT_EQ(terrain.layers[1].colour.width, 512);

    const GrassOptions options{.count = 20, .height = 2};
    EXPECT_LT(tuft_height_for(terrain, {}), 0.5);
    const GrassSuitability suitability = grass_suitability(terrain, &field, set, 0);
    terrain.grass = grow_grass(terrain, suitability, options, {}, remarks);
    const Image density = decompress_level(make_grass_cover(terrain, suitability, options, {}).density, 0);
    EXPECT_GT(density.at(density.width / 4, density.height / 2)[0], 245);
    EXPECT_LT(density.at(3 * density.width / 4, density.height / 2)[0], 5);
}

TEST_F(Hillside, LayersPastTheFourthCoverTheRestAndTheirGrass) {
    const std::string faint = "[[layer]]\nstrength = 0.01\n";
    test::save_png(folder / "grey.png", test::painted(8, 8, [](int x, int) { return test::grey(x < 4 ? 40 : 80); }));
    const MaterialSet set = set_with(faint + faint +
                                     "[[layer]]\nheight.below = '24%'\nsoftness = 0\nnoise = 0\nroughness = "
                                     "0.3\nroughness-texture = 'grey.png'\nrelief = 'grey.png'");
    test::dress_terrain(terrain, &field, set, {.maps = false});
    ASSERT_EQ(terrain.upper_layers.size(), 1);
    const Layer& road = terrain.upper_layers[0];
    EXPECT_EQ(road.roughness, 0.3F);
    EXPECT_NEAR(decompress_level(road.roughness_texture, 0).at(6, 2)[0], 80, 6);
    EXPECT_NEAR(decompress_level(road.colour, 0).at(6, 2)[3], 148, 6);
    EXPECT_EQ(std::ranges::count(terrain.upper_vertex_weights, LayerWeights{255, 0, 0, 0}), 8 * 33);
    const auto grass = grass_suitability(terrain, &field, set, 0);
    EXPECT_EQ(grass({-80, 0, 0}, {}), 0);
    EXPECT_GT(grass({-20, 0, 0}, {}), 0.95);
}

}  // namespace
}  // namespace terrabake
