#include "viewer/xr/placing.h"

#include <algorithm>
#include <random>
#include <vector>

#include "xr/poses.h"

namespace terrabake::xr {
namespace {

const Extent oblong{{0, 0, 0}, {0.6F, 0.1F, 0.4F}};
const glm::vec3 standing{0, 1.6F, 0};

Surface table_at(const glm::vec3& middle, float yaw, const glm::vec2& size) {
    return {{turned(yaw), middle}, size};
}

TEST(LevelSurface, TakesTheEdgesOfAPlaneThatIsNearlyLevelAndNoOther) {
    const Surface surface = level_surface({turned(30, -88), {1, 0.7F, 2}}, {2, 1}, false).value_or(Surface{});
    EXPECT_TRUE(stands(Transform{surface.pose}, {1, 0.7F, 2}, 30));
    EXPECT_EQ(surface.size, glm::vec2(2, 1));
    for (const float pitch : {-84.0F, -96.0F, 0.0F, 90.0F})
        EXPECT_FALSE(level_surface({turned(30, pitch)}, {2, 1}, false));
    EXPECT_FALSE(level_surface({turned(0, -90)}, {2, 0.05F}, false));
}

TEST(FloatInView, IsLevelInTheDisplayAndAboveTheFloorAtAnyPitchAndSize) {
    for (const float pitch : {-90.0F, -60.0F, -25.0F, 0.0F, 45.0F}) {
        for (const float side : {0.1F, 1.0F, 2000.0F}) {
            const Pose head{turned(90, pitch), standing};
            const Transform transform = float_in_view(head, narrow_field, {{}, side * glm::vec3(1, 0.1F, 1)});
            const float shown_side = side * transform.scale;
            const glm::vec3 middle = head.to_local(transform.pose.to_room({0, 0.05F * shown_side, 0}));
            EXPECT_LT(std::atan2(std::hypot(middle.x, middle.y), -middle.z), 0.5F * narrow_field.up) << pitch;
            EXPECT_GT(-middle.z, 0.3F + 0.71F * shown_side);
            EXPECT_TRUE(is_at(transform.pose.forward(), {-1, 0, 0})) << pitch;
            EXPECT_EQ(transform.scale == 1, side <= 1);
            EXPECT_TRUE(side > 1 || transform.pose.position.y > 0.2F) << pitch;
        }
    }
}

TEST(FloatInView, IgnoresATiltOfTheHead) {
    EXPECT_NEAR(float_in_view({turned(0, -35, 25)}, narrow_field, oblong).pose.position.x, 0, 1e-3F);
}

TEST(SetOnTable, TakesTheFirstTableThatTheGazeMeetsInWhateverOrderTheyCome) {
    const glm::vec3 spot(0, 0.8F, -1);
    std::vector<Surface> room{table_at({0, 0.4F, -1.5F}, 0, {2, 2}),
                              table_at({1, 0.8F, -0.3F}, 0, {1, 1}),
                              table_at(spot, 20, {1, 1}),
                              {{}, {9, 9}, true}};
    for (std::size_t turn = 0; turn < room.size(); ++turn) {
        EXPECT_TRUE(stands(set_on_table(aimed(standing, spot), room, oblong), spot, 20));
        std::rotate(room.begin(), room.begin() + 1, room.end());
    }
}

TEST(SetOnTable, TakesOneJustBelowTheGazeButNoneBehindAboveOrFarAndNotTheFloor) {
    const Pose head{turned(0, -10), standing};
    const std::vector<Surface> below{table_at({0, 0.75F, -1.2F}, 0, {1, 1})};
    EXPECT_TRUE(stands(set_on_table(head, below, oblong), {0, 0.75F, -1.5F}, 0));
    const std::vector<Surface> others{table_at({0, 0.75F, 1}, 0, {1, 1}),
                                      table_at({0, 1.7F, -2}, 0, {1, 1}),
                                      table_at({0, 0.4F, -7}, 0, {1, 1}),
                                      {{}, {20, 20}, true}};
    EXPECT_FALSE(set_on_table(head, others, oblong));
    EXPECT_FALSE(set_on_table({turned(0, -60), standing}, others, oblong));
}

TEST(FitOn, TurnsSidewaysBeforeItShrinks) {
    const Transform wish{{turned(10)}};
    EXPECT_TRUE(stands(fit_on(table_at({}, 0, {0.6F, 0.4F}), wish, oblong), {}, 0));
    EXPECT_TRUE(stands(fit_on(table_at({}, 0, {0.59F, 0.7F}), wish, oblong), {}, 90));
    EXPECT_TRUE(stands(fit_on(table_at({}, 0, {0.3F, 0.301F}), wish, oblong), {}, 0, 0.5F));
    EXPECT_TRUE(stands(fit_on(table_at({}, 0, {0.3F, 0.45F}), wish, oblong), {}, 90, 0.75F));
}

TEST(FitOn, AlwaysStandsWithinTheEdgesLinedUpAndNearlyAsLargeAsItCanBe) {
    std::mt19937 random(14);
    const auto any = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    for (int trial = 0; trial < 300; ++trial) {
        const Surface table =
            table_at({any(-3, 3), any(0, 1), any(-3, 3)}, any(-180, 180), {any(0.2F, 2), any(0.2F, 2)});
        const glm::vec3 size(any(0.1F, 2), 0.1F, any(0.1F, 2));
        const Transform fitted = fit_on(table, {{turned(any(-180, 180)), {any(-3, 3), 1, any(-3, 3)}}}, {{}, size});
        for (const glm::vec3 corner : {glm::vec3(1, 0, 1), {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}}) {
            const glm::vec3 point = table.pose.to_local(fitted.pose.to_room(corner * size * fitted.scale / 2.0F));
            EXPECT_TRUE(
                is_at(glm::max(glm::abs(point) - glm::vec3(table.size.x, 0, table.size.y) / 2.0F, 0.0F), {}, 2e-4F));
        }
        const glm::vec3 facing = relative_to(table.pose, fitted.pose).forward();
        EXPECT_NEAR(facing.x * facing.z, 0, 1e-5F);
        const float largest = std::min(1.0F, std::max(std::min(table.size.x / size.x, table.size.y / size.z),
                                                      std::min(table.size.x / size.z, table.size.y / size.x)));
        EXPECT_GE(fitted.scale, largest == 1 ? 1 : largest / 1.051F);
    }
}

TEST(SurfaceNear, IsTheNearestWithinReachAndTheFloorForWhatIsUnderIt) {
    const std::vector<Surface> room{
        table_at({0, 0.75F, 0}, 0, {1, 1}), table_at({0.8F, 0.7F, 0}, 0, {0.5F, 0.5F}), {{}, {9, 9}, true}};
    EXPECT_EQ(surface_near({0.4F, 0.85F, 0}, room), &room[0]);
    EXPECT_EQ(surface_near({0.6F, 0.75F, 0}, room), &room[1]);
    EXPECT_EQ(surface_near({0, 0.3F, 0}, room), &room[2]);
    EXPECT_EQ(surface_near({0, -2, 0}, room), &room[2]);
    EXPECT_EQ(surface_near({0, 1, 0}, room), nullptr);
    EXPECT_EQ(surface_near({0, 0.75F, 0.7F}, room), nullptr);
}

}  // namespace
}  // namespace terrabake::xr
