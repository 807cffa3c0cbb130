#include "core/heightfield.h"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "support/surfaces.h"

namespace terrabake {
namespace {

TEST(Heightfield, AnswersAPlaneExactlyUpToItsRim) {
    const Heightfield field = test::sample_surface(9, 5, [](double x, double z) { return 1 + 0.5 * x - 0.25 * z; });
    const glm::vec3 normal = glm::normalize(glm::vec3(-0.5, 1, 0.25));
    for (const double x : {-0.5, -0.31, 0.07, 0.5}) {
        for (const double z : {-0.25, 0.11, 0.25}) {
            EXPECT_NEAR(field.height_at(x, z), 1 + 0.5 * x - 0.25 * z, 1e-6);
            EXPECT_LT(glm::distance(field.normal_at(x, z), normal), 1e-5);
        }
    }
}

TEST(Heightfield, IsBilinearInACellAndHoldsItsRimOutside) {
    const Heightfield field{2, 2, 2, 2, {0, 0, 0, 4}};
    EXPECT_FLOAT_EQ(field.height_at(0, 0), 1);
    EXPECT_FLOAT_EQ(field.height_at(0.5, 0), 1.5);
    EXPECT_FLOAT_EQ(field.height_at(7, 0), 2);
}

}  // namespace
}  // namespace terrabake
