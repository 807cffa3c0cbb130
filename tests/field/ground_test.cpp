#include "core/ground.h"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "mesh/base.h"
#include "support/surfaces.h"
#include "support/terrains.h"

namespace terrabake {
namespace {

TEST(Ground, FollowsAPlaneAcrossChunksUpToTheRim) {
    const auto plane = [](double x, double z) { return 0.2 + 0.3 * x - 0.1 * z; };
    const Heightfield field = test::sample_surface(401, 241, plane);
    Terrain terrain = test::grid_terrain(field);
    ASSERT_GT(terrain.geometry.chunks.size(), 1);
    add_base(terrain.geometry, 0.01);
    const Ground ground(terrain.geometry);
    const glm::vec3 normal = glm::normalize(glm::vec3(-0.3F, 1, 0.1F));
    for (int column = 0; column <= 160; ++column) {
        for (int row = 0; row <= 96; ++row) {
            const double x = field.x_of(column * 2.5);
            const double z = field.z_of(row * 2.5);
            const auto point = ground.at(x, z);
            ASSERT_TRUE(point) << x << ", " << z;
            ASSERT_NEAR(point->height, plane(x, z), 1e-5);
            ASSERT_LT(glm::distance(point->normal, normal), 0.01);
            ASSERT_LT(glm::distance(point->face_normal, normal), 0.01);
        }
    }
    EXPECT_FALSE(ground.at(0.501, 0));
    EXPECT_FALSE(ground.at(0, -0.301));
    EXPECT_FALSE(ground.at(std::nan(""), 0));
}

TEST(Ground, PicksTheHighestFloorUnderTheCeiling) {
    const Terrain terrain = test::slab_terrain({{500, 0}, {500, 200, false}, {250, 400}});
    const Ground ground(terrain.geometry);
    EXPECT_DOUBLE_EQ(ground.at(0.1, 0.2).value().height, 0.4);
    EXPECT_DOUBLE_EQ(ground.at(0.1, 0.2, 0.3).value().height, 0);
    EXPECT_DOUBLE_EQ(ground.at(0.3, 0.2).value().height, 0);
    EXPECT_FALSE(ground.at(0.1, 0.2, -0.1));
}

}  // namespace
}  // namespace terrabake
