#include "core/geometry.h"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "core/random.h"

namespace terrabake {
namespace {

TEST(Geometry, NormalsSurviveEncodingInEveryOctant) {
    for (int i = 0; i < 1000; ++i) {
        const glm::vec3 direction = glm::vec3(random_unit(i, 0), random_unit(i, 1), random_unit(i, 2)) - 0.5F;
        EXPECT_LT(glm::distance(decode_normal(encode_normal(direction)), glm::normalize(direction)), 1e-4);
    }
    EXPECT_EQ(decode_normal(encode_normal({0, -3, 0})), glm::vec3(0, -1, 0));
    EXPECT_EQ(decode_normal(encode_normal({0, 0, 0})), glm::vec3(0, 1, 0));
}

TEST(Geometry, StripsAlternateWindingAndSkipTurns) {
    Geometry geometry;
    geometry.strips = {0, 1, 2, 3, 2, 4, strip_restart, 5, 6, 7};
    geometry.chunks = {{.first_vertex = 10, .vertex_count = 8, .index_count = 10, .triangle_count = 4}};
    const std::vector<Triangle> expected{{10, 11, 12}, {12, 11, 13}, {12, 13, 14}, {15, 16, 17}};
    EXPECT_EQ(list_triangles(geometry), expected);
}

}  // namespace
}  // namespace terrabake
