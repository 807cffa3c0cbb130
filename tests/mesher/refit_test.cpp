#include "mesh/adaptive/refit.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "support/surfaces.h"

namespace terrabake::adaptive {
namespace {

constexpr float bound = 0.001F;
constexpr float peak = 0.1F;
constexpr NodeId apex = 4;
constexpr Square everywhere{0, 0, 64};

// A pyramid of 16 x 16 cells as four faces, of which face 0 is the northern one.
class Refit : public testing::Test {
protected:
    void SetUp() override {
        // So that the apex may rise without passing the highest sample.
        field_.at(8, 8) += 0.9F * bound;
        mesh_.take_slots();
        mesh_.place(apex, {8, 8, peak});
        const std::array<HoleEdge, 4> rim{{{0, 1, none}, {1, 2, none}, {2, 3, none}, {3, 0, none}}};
        mesh_.fill_hole(apex, rim, std::array<FaceId, 4>{0, 1, 2 * apex, 2 * apex + 1});
    }

    /// Raises a sample under face 0, where the apex weighs a half, and gives the number of faces that a refit mends.
    std::size_t refit_after_raising(float bounds, const Square& square = everywhere) {
        field_.at(8, 4) += bounds * bound;
        const Input input(field_, 0.15);
        const Tolerance tolerance(input, bound);
        Refitter refitter(mesh_, tolerance, square);
        return refitter.refit(0, {8, 4}).size();
    }

    Heightfield field_ = test::sample_surface(
        17, 17, [](double x, double z) { return peak * (1 - 2 * std::max(std::abs(x), std::abs(z))); });
    Triangulation mesh_{{{{0, 0, 0}, {16, 0, 0}, {16, 16, 0}, {0, 16, 0}}}};
};

TEST_F(Refit, RaisesACornerUntilTheSampleIsWithinTheBound) {
    EXPECT_EQ(refit_after_raising(1.2F), 4U);
    EXPECT_GE(mesh_.node(apex).y, peak + 0.4F * bound);
    EXPECT_LE(mesh_.node(apex).y, peak + 0.9F * bound);
}

TEST_F(Refit, DoesNotSpoilAnotherFace) {
    field_.at(8, 12) -= 0.9F * bound;
    EXPECT_EQ(refit_after_raising(1.2F), 0U);
    EXPECT_EQ(mesh_.node(apex).y, peak);
    for (NodeId corner = 0; corner < apex; ++corner) EXPECT_EQ(mesh_.node(corner).y, 0);
}

TEST_F(Refit, LeavesACornerWhoseFacesReachOutOfTheSquare) {
    EXPECT_EQ(refit_after_raising(1.2F, {0, -16, 32}), 0U);
    EXPECT_EQ(mesh_.node(apex).y, peak);
}

}  // namespace
}  // namespace terrabake::adaptive
