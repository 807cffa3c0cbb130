#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <set>

#include "core/grass_pose.h"
#include "core/ground.h"
#include "core/limits.h"
#include "mesh/base.h"
#include "scatter/grass/grass.h"
#include "support/surfaces.h"
#include "support/terrains.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

float anywhere(const glm::vec3&, const Ground::Point&) {
    return 1;
}

struct Grown {
    Grass grass;
    std::vector<glm::vec3> roots;
    std::string warnings;

    template <class Test>
    double count(Test test) const {
        return static_cast<double>(std::ranges::count_if(roots, test));
    }
    bool warned_of(const std::string& text) const { return warnings.find(text) != std::string::npos; }
};

Grown grow(const Terrain& terrain, const GrassOptions& options, const GrassSuitability& suitability = anywhere,
           const GrassAssets& assets = {}) {
    Remarks remarks;
    Grown grown{grow_grass(terrain, suitability, options, assets, remarks)};
    for (const GrassInstance& instance : grown.grass.instances) {
        grown.roots.push_back(root_of(grown.grass.roots, instance));
    }
    for (const std::string& warning : remarks.warnings) grown.warnings += warning + "\n";
    return grown;
}

Terrain level_square() {
    return test::slab_terrain({{500, 0}});
}

Terrain ramp_of(double degrees) {
    return test::grid_terrain(
        test::sample_surface(9, 9, [&](double x, double) { return (x + 0.5) * std::tan(glm::radians(degrees)); }));
}

// Distances to the nearest neighbour, in units of sqrt(area / count). Random points have a mean of 0.5, a grid 1.
std::vector<double> nearest_distances(std::vector<glm::vec3> roots, double area) {
    std::ranges::sort(roots, {}, [](const glm::vec3& root) { return root.x; });
    std::vector<double> nearest(roots.size(), HUGE_VAL);
    const double unit = std::sqrt(area / static_cast<double>(roots.size()));
    for (std::size_t i = 0; i < roots.size(); ++i) {
        for (std::size_t j = i + 1; j < roots.size() && roots[j].x - roots[i].x < 2 * unit; ++j) {
            const double distance = glm::distance(roots[i], roots[j]) / unit;
            nearest[i] = std::min(nearest[i], distance);
            nearest[j] = std::min(nearest[j], distance);
        }
    }
    std::ranges::sort(nearest);
    return nearest;
}

TEST(Scatter, GivesExactlyTheCount) {
    const Terrain terrain = test::grid_terrain(test::hills(33, 21));
    for (const std::size_t count : {0, 1, 2, 7, 1001}) {
        const Grown grown = grow(terrain, {.count = count});
        EXPECT_EQ(grown.roots.size(), count);
        EXPECT_EQ(grown.warnings, "");
    }
}

TEST(Scatter, RootsStandOnTheStoredMeshAndLeanWithIt) {
    Terrain terrain = test::grid_terrain(test::hills(300, 230));
    add_base(terrain.geometry, 0.02);
    const Grown grown = grow(terrain, {.count = 3000, .max_slope = 20});
    ASSERT_EQ(grown.roots.size(), 3000);
    const Ground ground(terrain.geometry);
    const double least_up = std::cos(glm::radians(20.0));
    for (const GrassInstance& instance : grown.grass.instances) {
        const GrassPose pose = pose_of(grown.grass, instance);
        const auto point = ground.at(pose.position.x, pose.position.z);
        ASSERT_TRUE(point);
        ASSERT_NEAR(pose.position.y, point->height, terrain.size[1] / 65535 * 0.51);
        const glm::vec3 up = pose.rotation * glm::vec3(0, 1, 0);
        ASSERT_LT(glm::distance(up, point->normal), 1e-4);
        ASSERT_GE(up.y, least_up - 1e-6);
        ASSERT_GE(point->face_normal.y, least_up - 1e-6);
    }
}

TEST(Scatter, KeepsOffSteepFacesWhoseSmoothNormalsPointUp) {
    // A corrugation of 45 degrees, on which every inner vertex normal is upright.
    const auto corrugation = [](double x, double) { return std::lround((x + 0.5) * 32) % 2 / 32.0; };
    const Grown grown = grow(test::grid_terrain(test::sample_surface(33, 33, corrugation)), {});
    EXPECT_TRUE(grown.roots.empty());
    EXPECT_TRUE(grown.warned_of("steeper than 35 degrees")) << grown.warnings;
}

TEST(Scatter, TheSlopeLimitIsInclusive) {
    EXPECT_EQ(grow(level_square(), {.count = 50, .max_slope = 0}).roots.size(), 50);
    EXPECT_EQ(grow(ramp_of(34.9), {.count = 50}).roots.size(), 50);
    EXPECT_EQ(grow(ramp_of(35.1), {.count = 50}).roots.size(), 0);
    EXPECT_EQ(grow(ramp_of(89.99), {.count = 50, .max_slope = 90}).roots.size(), 50);
}

TEST(Scatter, EveryLeadingPartIsBlueNoise) {
    const Grown grown = grow(level_square(), {.count = 4000});
    for (const int count : {50, 333, 1000, 2345, 4000}) {
        const std::vector<glm::vec3> part(grown.roots.begin(), grown.roots.begin() + count);
        const std::vector<double> nearest = nearest_distances(part, 1);
        EXPECT_GT(nearest.front(), 0.35) << "a clump in the first " << count;
        EXPECT_GT(nearest[nearest.size() / 2], 0.7) << count;

        // Of random points, e^-4 of such cells would be empty.
        const int side = static_cast<int>(std::sqrt(count / 4));
        std::set<int> filled;
        for (const glm::vec3& root : part) {
            filled.insert(static_cast<int>((root.x + 0.5F) * side) * side + static_cast<int>((root.z + 0.5F) * side));
        }
        EXPECT_EQ(filled.size(), side * side) << "a hole in the first " << count;
    }
}

TEST(Scatter, HasNoLattice) {
    // A lattice puts a power of up to the count into one frequency. Noise has a mean of 1 and an exponential tail.
    const Grown grown = grow(level_square(), {.count = 400});
    for (int along_x = 0; along_x <= 40; ++along_x) {
        for (int along_z = along_x == 0 ? 1 : -40; along_z <= 40; ++along_z) {
            double real = 0;
            double imaginary = 0;
            for (const glm::vec3& root : grown.roots) {
                const double phase = 2 * std::numbers::pi * (along_x * double{root.x} + along_z * double{root.z});
                real += std::cos(phase);
                imaginary += std::sin(phase);
            }
            ASSERT_LT((real * real + imaginary * imaginary) / 400, 25) << along_x << ", " << along_z;
        }
    }
}

TEST(Scatter, StaysEvenOnAMeshFinerThanTheGrass) {
    const Terrain terrain = test::grid_terrain(test::sample_surface(400, 400, [](double, double) { return 0; }));
    EXPECT_GT(nearest_distances(grow(terrain, {.count = 1000}).roots, 1).front(), 0.35);
}

TEST(Scatter, DensityFollowsTheRuleTimesTheMask) {
    const auto rule = [](const glm::vec3& position, const Ground::Point&) { return position.x < 0 ? 1.0F : 0.25F; };
    const Image mask{1, 4, {{255, 255, 255, 255}, {51, 51, 51, 255}, {0, 0, 0, 255}, {255, 255, 255, 0}}};
    const Grown grown = grow(level_square(), {.count = 3000}, rule, {.mask = mask});
    EXPECT_NEAR(grown.count([](const glm::vec3& p) { return p.x < 0 && p.z < -0.25F; }), 2000, 30);
    EXPECT_NEAR(grown.count([](const glm::vec3& p) { return p.x > 0 && p.z < -0.25F; }), 500, 30);
    EXPECT_NEAR(grown.count([](const glm::vec3& p) { return p.x < 0 && p.z > -0.25F; }), 400, 30);
    EXPECT_EQ(grown.count([](const glm::vec3& p) { return p.z > 0; }), 0);
}

TEST(Scatter, FindsOnePaintedPixel) {
    Image mask{2000, 1500, std::vector<Rgba8>(2000 * 1500, {0, 0, 0, 255})};
    mask.at(1500, 300) = {255, 255, 255, 255};
    const Grown grown = grow(level_square(), {.count = 200}, anywhere, {.mask = mask});
    EXPECT_EQ(grown.count([](const glm::vec3& p) {
        return std::abs(p.x - 0.25025) <= 0.000251 && std::abs(p.z + 0.299667) <= 0.000335;
    }),
              200);
}

TEST(Scatter, FillsARuleOfScatteredSpecks) {
    const auto is_painted = [](int x, int y) { return hash_of(x, y) % 200 == 0; };
    const auto specks = [&](const glm::vec3& p, const Ground::Point&) {
        return is_painted(static_cast<int>((p.x + 0.5) * 4096), static_cast<int>((p.z + 0.5) * 4096)) ? 1.0F : 0.0F;
    };
    const Grown grown = grow(level_square(), {.count = 4000}, specks);
    EXPECT_EQ(grown.count([&](const glm::vec3& p) { return specks(p, {}) > 0; }), 4000);
}

TEST(Scatter, StopsAndSaysSoWhenNoDistinctRootIsLeft) {
    // Each of two pixels in opposite corners spans about 33 x 33 of the 65536 steps that a root has each way.
    Image mask{2000, 2000, std::vector<Rgba8>(2000 * 2000, {0, 0, 0, 255})};
    mask.at(0, 0) = mask.at(1999, 1999) = {255, 255, 255, 255};
    const Grown grown = grow(level_square(), {.count = 1'000'000}, anywhere, {.mask = mask});
    EXPECT_NEAR(grown.roots.size(), 2 * 33 * 33, 300);
    EXPECT_TRUE(grown.warned_of("too small to hold more")) << grown.warnings;
}

TEST(Scatter, FindsASpeckOfTheRule) {
    const auto in_speck = [](const glm::vec3& p) { return glm::distance(p, glm::vec3(0.31F, 0, -0.17F)) < 0.002F; };
    const Grown grown = grow(level_square(), {.count = 200}, [&](auto p, auto) { return in_speck(p) ? 1.0F : 0.0F; });
    EXPECT_EQ(grown.count(in_speck), 200);
}

TEST(Scatter, FindsOneLedgeOnACliff) {
    const auto cliff = [](double x, double z) {
        return 2 * (std::abs(x - 0.2) < 0.011 && std::abs(z) < 0.011 ? 0.7 : x + 0.5);
    };
    const Grown grown = grow(test::grid_terrain(test::sample_surface(201, 201, cliff)), {.count = 500});
    EXPECT_EQ(grown.count([](const glm::vec3& p) { return std::abs(p.y - 1.4) < 1e-3; }), 500);
}

TEST(Scatter, KeepsBackFromTheRimUnlessThatIsAllTheRoom) {
    const auto on_rim = [](const glm::vec3& p) { return std::max(std::abs(p.x), std::abs(p.z)) > 0.492F; };
    const GrassOptions options{.count = 1000, .height = 0.008};
    EXPECT_EQ(grow(ramp_of(5), options).count(on_rim), 0);
    EXPECT_EQ(grow(ramp_of(5), options, [&](auto p, auto) { return on_rim(p) ? 1.0F : 0.0F; }).count(on_rim), 1000);
}

TEST(Scatter, SharesFloorsByAreaAndSkipsCeilings) {
    const Grown grown = grow(test::slab_terrain({{500, 0}, {500, 200, false}, {250, 400}}), {.count = 2000});
    EXPECT_NEAR(grown.count([](const glm::vec3& p) { return p.y == 0; }), 1600, 60);
    EXPECT_EQ(grown.count([](const glm::vec3& p) { return p.y == 0 || std::abs(p.y - 0.4F) < 1e-6; }), 2000);
}

TEST(Scatter, SaysWhyThereIsNoRoom) {
    const Grown masked = grow(level_square(), {}, anywhere, {.mask = Image{1, 1, {{0, 0, 0, 255}}}});
    EXPECT_TRUE(masked.warned_of("none of the 4,000 grass instances: the --grass-mask is black")) << masked.warnings;
    const Grown barren = grow(level_square(), {}, [](auto, auto) { return 0.0F; });
    EXPECT_TRUE(barren.warned_of("no grass layer")) << barren.warnings;
    EXPECT_EQ(barren.grass, Grass{});
}

TEST(Scatter, WarnsPastTheTriangleBudget) {
    EXPECT_EQ(grow(level_square(), {.count = 19'999}).warnings, "");
    EXPECT_TRUE(grow(level_square(), {.count = 20'000}).warned_of("100,000"));
    // A cap would only make a grid fail.
    Terrain terrain = level_square();
    terrain.mesh_kind = MeshKind::grid;
    EXPECT_TRUE(grow(terrain, {.count = 20'000}).warned_of("--resolution"));
}

TEST(Scatter, RefusesACountPastTheLimit) {
    EXPECT_THROW(grow(level_square(), {.count = limits::grass_instances + 1}), Error);
}

TEST(Scatter, DependsOnTheSeedAndNotOnThreads) {
    const Terrain terrain = test::grid_terrain(test::hills(300, 300));
    const Grown grown = grow(terrain, {.count = 500});
    EXPECT_NE(grow(terrain, {.count = 500, .seed = 1}).roots, grown.roots);
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_EQ(grow(terrain, {.count = 500}).grass, grown.grass);
}

TEST(Variation, FillsEachRangeAndStaysInside) {
    const Grown grown = grow(
        level_square(), {.count = 3000, .scale{0.5, 2}, .yaw{-10.003, 20.003}, .colours{{10, 200, 7}, {30, 100, 7}}});
    std::vector<double> yaws, scales, greens;
    for (const GrassInstance& instance : grown.grass.instances) {
        const GrassPose pose = pose_of(grown.grass, instance);
        const glm::vec3 turned = pose.rotation * glm::vec3(1, 0, 0);
        yaws.push_back(glm::degrees(std::atan2(-turned.z, turned.x)));
        scales.push_back(pose.scale);
        greens.push_back(instance.colour[1]);
        ASSERT_NEAR(instance.colour[0], 10 + (200 - instance.colour[1]) / 5.0, 0.61);
        ASSERT_EQ(instance.colour[2], 7);
    }
    const auto expect_even = [](std::vector<double>& values, double low, double high) {
        std::ranges::sort(values);
        EXPECT_GE(values.front(), low);
        EXPECT_LE(values.back(), high);
        for (std::size_t tenth = 0; tenth <= 10; ++tenth) {
            EXPECT_NEAR(values[(values.size() - 1) * tenth / 10], std::lerp(low, high, tenth / 10.0),
                        0.05 * (high - low));
        }
    };
    expect_even(yaws, -10.003, 20.003);
    expect_even(scales, 0.5, 2);
    expect_even(greens, 100, 200);
}

TEST(Variation, EqualEndsGiveOneValue) {
    const Grown grown =
        grow(level_square(), {.count = 300, .scale{1.1, 1.1}, .yaw{450, 450}, .colours{{1, 2, 3}, {1, 2, 3}}});
    for (const GrassInstance& instance : grown.grass.instances) {
        ASSERT_EQ(pose_of(grown.grass, instance).scale, 1.1F);
        ASSERT_EQ(instance.yaw, 65536 / 4);
        ASSERT_EQ(instance.colour, (Rgb8{1, 2, 3}));
    }
}

}  // namespace
}  // namespace terrabake
