#include "viewer/xr/gestures.h"

#include <gtest/gtest.h>

#include <cmath>

#include "xr/poses.h"

namespace terrabake::xr {
namespace {

TEST(ModelMatrix, TakesTheFootToThePoseAndScalesAndTurnsAboutIt) {
    const glm::mat4 model = model_matrix({{turned(90), {1, 2, 3}}, 2}, {{0, -1, 0.5F}});
    EXPECT_TRUE(is_at(model * glm::vec4(0, -1, 0.5F, 1), {1, 2, 3}));
    EXPECT_TRUE(is_at(model * glm::vec4(1, 0, 0.5F, 1), {1, 4, 1}));
}

TEST(EyeView, TakesTheCornersOfALopsidedFrustumToThoseOfClipSpace) {
    const Pose eye{turned(40, -20, 10), {1, 2, 3}};
    const View view = eye_view(eye, {-0.6F, 0.3F, 0.2F, -0.5F}, {0.3F, 20});
    const auto project = [&](float across, float up, float distance) {
        const glm::vec3 point =
            eye.position + eye.orientation * (distance * glm::vec3(std::tan(across), std::tan(up), -1));
        const glm::vec4 clip = view.projection * view.view * glm::dvec4(point, 1);
        return glm::vec3(clip) / clip.w;
    };
    EXPECT_TRUE(is_at(project(-0.6F, -0.5F, 0.3F), {-1, -1, 0}, 1e-4F));
    EXPECT_TRUE(is_at(project(0.3F, 0.2F, 20), {1, 1, 1}, 1e-4F));
}

TEST(DepthRange, ReachesTheFarSideOfAHugeTerrain) {
    const DepthRange range = depth_range({}, {{{1, 0, 0, 0}, {0, 0, -10}}, 2}, 500);
    EXPECT_GE(range.nearest, 0.3F);
    EXPECT_GE(range.farthest, 1010);
}

class GesturesTest : public testing::Test {
protected:
    static Hand pinch(float x, float y = 0, float z = 0) { return {glm::vec3(x, y, z), true}; }
    static Hand open(float x = 0) { return {glm::vec3(x, 0, 0), false}; }

    Gesture step(const Hand& left, const Hand& right, double after = 0.05) {
        return gestures.update({left, right}, seconds += after, 0.5F, transform);
    }

    Gesture tap(double after = 0.05) {
        step({}, pinch(0), after);
        step({}, pinch(0.01F));
        return step({}, open());
    }

    Gestures gestures;
    Transform transform{{{1, 0, 0, 0}, {0, 0, -1}}};
    double seconds = 100;
};

TEST_F(GesturesTest, APinchDragsOneToOneAndAnOpenHandDoesNot) {
    step(open(), {});
    step(pinch(1), {});
    step(pinch(1.01F), {});
    EXPECT_EQ(step(pinch(1.2F, 0.1F, 0.3F), {}), Gesture::holding);
    EXPECT_EQ(step(open(5), {}), Gesture::none);
    step(open(6), {});
    EXPECT_TRUE(is_at(transform.pose.position, {0.2F, 0.1F, -0.7F}));
    EXPECT_EQ(transform.scale, 1);
}

TEST_F(GesturesTest, AHeldPinchMakesSmallAdjustments) {
    step({}, pinch(0));
    step({}, pinch(0.003F), 1);
    EXPECT_TRUE(is_at(transform.pose.position, {0.003F, 0, -1}));
}

TEST_F(GesturesTest, TwoHandsTurnAndScaleItAboutItsMiddleAndKeepItLevel) {
    step(pinch(-0.1F), pinch(0.1F));
    step(pinch(0, -0.12F, 0.16F), pinch(0, 0.12F, -0.16F));
    EXPECT_NEAR(transform.scale, 2, 1e-5);
    EXPECT_TRUE(is_at(transform.pose.orientation * glm::vec3(1, 0, 0), {0, 0, -1}));
    EXPECT_TRUE(is_at(transform.pose.orientation * glm::vec3(0, 1, 0), {0, 1, 0}));
    EXPECT_TRUE(is_at(transform.pose.position, {0, 0, -1}));
}

TEST_F(GesturesTest, NothingJumpsWhenAHandJoinsLeavesOrIsLost) {
    step(pinch(-0.3F), {});
    step(pinch(-0.3F), pinch(0.4F));
    step(open(), pinch(0.4F));
    step(open(), {std::nullopt, true});
    step(open(), pinch(3));
    step(pinch(-2), open());
    EXPECT_TRUE(is_at(transform.pose.position, {0, 0, -1}));
    EXPECT_EQ(transform.scale, 1);
}

TEST_F(GesturesTest, HandsThatMeetNeitherSpinItNorShrinkItAway) {
    step(pinch(-2), pinch(2));
    step(pinch(0), pinch(0));
    step(pinch(0.001F, 0, 0.001F), pinch(-0.001F, 0, -0.001F));
    EXPECT_FLOAT_EQ(transform.scale * 0.5F, 0.05F);
    EXPECT_TRUE(is_at(transform.pose.orientation * glm::vec3(1, 0, 0), {1, 0, 0}));
}

TEST_F(GesturesTest, LetGoNearItsBakedSizeItTakesItExactly) {
    step(pinch(-0.1F), pinch(0.1F));
    step(pinch(-0.102F), pinch(0.102F));
    EXPECT_GT(transform.scale, 1.01F);
    step(open(), open());
    EXPECT_EQ(transform.scale, 1);
}

TEST_F(GesturesTest, OneHandLeavesASizeThatWasShrunkToFit) {
    transform.scale = 0.98F;
    step(pinch(0), {});
    step(pinch(0.1F), {});
    step(open(), {});
    EXPECT_EQ(transform.scale, 0.98F);
}

TEST_F(GesturesTest, TwoQuickTapsAreADoubleTapAndMoveNothing) {
    EXPECT_EQ(tap(), Gesture::none);
    EXPECT_EQ(tap(), Gesture::double_tap);
    EXPECT_EQ(tap(), Gesture::none);
    EXPECT_TRUE(is_at(transform.pose.position, {0, 0, -1}));
}

TEST_F(GesturesTest, SlowTapsDragsAndLostHandsAreNoDoubleTap) {
    tap();
    EXPECT_EQ(tap(1), Gesture::none);

    step({}, pinch(0));
    step({}, pinch(0.1F));
    EXPECT_EQ(step({}, open()), Gesture::none);
    EXPECT_EQ(tap(), Gesture::none);

    step({}, pinch(0));
    EXPECT_EQ(step({}, {}), Gesture::none);
}

}  // namespace
}  // namespace terrabake::xr
