#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "core/geometry.h"
#include "core/ground.h"
#include "viewer/camera/navigator.h"
#include "viewer/camera/visibility.h"

namespace terrabake::viewer {
namespace {

using Surface = std::function<double(double x, double z)>;

constexpr float eye_height = 0.02F;
constexpr float frame_time = 1.0F / 60;

/// Adds a square of 1 m, in cells of 1 cm, as one chunk.
void add_sheet(Terrain& terrain, const Surface& height) {
    constexpr int side = 101;
    Geometry& geometry = terrain.geometry;
    geometry.lattice = {{-0.5, 0, -0.5}, {0.01, 1e-7, 0.01}};
    Chunk chunk{.first_vertex = static_cast<std::uint32_t>(geometry.vertices.size()),
                .vertex_count = side * side,
                .first_index = static_cast<std::uint32_t>(geometry.strips.size()),
                .index_count = (side - 1) * (2 * side + 1),
                .triangle_count = 2 * (side - 1) * (side - 1),
                .bounds = {{-0.5F, 1e9F, -0.5F}, {0.5F, -1e9F, 0.5F}}};
    for (int i = 0; i < side * side; ++i) {
        const int column = i % side;
        const int row = i / side;
        const double y = height(column * 0.01 - 0.5, row * 0.01 - 0.5);
        geometry.vertices.push_back({{column, static_cast<int>(std::lround(y * 1e7)), row}});
        chunk.bounds.low[1] = std::min(chunk.bounds.low[1], static_cast<float>(y));
        chunk.bounds.high[1] = std::max(chunk.bounds.high[1], static_cast<float>(y));
        if (row == side - 1) continue;
        geometry.strips.push_back(static_cast<std::uint16_t>(i));
        geometry.strips.push_back(static_cast<std::uint16_t>(i + side));
        if (column == side - 1) geometry.strips.push_back(strip_restart);
    }
    geometry.chunks.push_back(chunk);
    terrain.size = {1, bounds_of(geometry).high[1], 1};
}

Terrain terrain_of(const Surface& height) {
    Terrain terrain;
    add_sheet(terrain, height);
    return terrain;
}

double level(double, double) {
    return 0.1;
}

double ramp(double x, double) {
    return 0.25 + 0.5 * x;
}

/// With slopes of up to 76 degrees.
double crags(double x, double z) {
    return 0.1 + 0.1 * std::sin(40 * x) * std::cos(31 * z);
}

void walk(WalkCamera& camera, const Stride& stride, float seconds) {
    for (long frame = std::lround(seconds / frame_time); frame > 0; --frame) camera.step(stride, frame_time);
}

glm::vec3 on_screen(const View& view, const glm::vec3& point) {
    const glm::vec4 clip = view.projection * view.view * glm::dvec4(point, 1);
    return glm::vec3(clip) / clip.w;
}

TEST(WalkCamera, KeysMoveAlongTheGroundAtTheStatedPace) {
    const Terrain terrain = terrain_of(level);
    const float pace = WalkCamera::eye_heights_a_second * eye_height;
    const float slant = pace * std::sqrt(0.5F);
    const std::pair<Stride, glm::vec2> cases[] = {{{.forward = 1}, {pace, 0}},
                                                  {{.forward = -1}, {-pace, 0}},
                                                  {{.rightward = 1}, {0, pace}},
                                                  {{.forward = 1, .rightward = -1}, {slant, -slant}},
                                                  {{.forward = 1, .run = true}, {WalkCamera::run_factor * pace, 0}}};
    for (const auto& [stride, expected] : cases) {
        WalkCamera camera(terrain.geometry, {.heading = 90, .pitch = -60}, eye_height);
        walk(camera, stride, 1);
        const glm::vec3 position = camera.pose().position;
        EXPECT_LT(glm::distance(position, {expected.x, 0.1F + eye_height, expected.y}), 1e-5F);
    }
}

TEST(WalkCamera, TurnsAndTiltsButNeverOverTheTop) {
    const Terrain terrain = terrain_of(level);
    WalkCamera camera(terrain.geometry, {}, eye_height);
    walk(camera, {.turn_right = -1, .tilt_up = 1}, 0.5F);
    EXPECT_NEAR(camera.pose().heading, 315, 1e-2);
    EXPECT_NEAR(camera.pose().pitch, 45, 1e-2);
    walk(camera, {.tilt_up = 1}, 3);
    EXPECT_EQ(camera.pose().pitch, 90);
}

TEST(WalkCamera, NeverRollsNorCutsTheGroundOnARandomWalk) {
    const Terrain terrain = terrain_of(crags);
    const Ground ground(terrain.geometry);
    WalkCamera camera(terrain.geometry, {}, eye_height);
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any(-1, 1);
    for (int frame = 0; frame < 3000; ++frame) {
        camera.step({any(random), any(random), any(random), any(random), frame % 3 == 0}, 0.1F + 0.1F * any(random));
        const View view = camera.view(2);
        ASSERT_NEAR(view.view[1].x, 0, 1e-6) << "the world's up leans to one side";
        if (std::max(std::abs(camera.pose().position.x), std::abs(camera.pose().position.z)) > 0.45F) break;
        for (const glm::vec2& corner : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
            const glm::dvec4 point = glm::inverse(glm::dmat4(view.projection * view.view)) * glm::dvec4(corner, 0, 1);
            ASSERT_GT(point.y / point.w, ground.at(point.x / point.w, point.z / point.w).value().height) << frame;
        }
    }
}

TEST(WalkCamera, SettlesAtItsHeightOnASlope) {
    const Terrain terrain = terrain_of(ramp);
    WalkCamera camera(terrain.geometry, {.heading = 90}, eye_height);
    walk(camera, {.forward = 1}, 2);
    walk(camera, {}, 2);
    EXPECT_NEAR(camera.pose().position.y, ramp(camera.pose().position.x, 0) + eye_height, 1e-5);
}

TEST(WalkCamera, EasesDownAStep) {
    const Terrain terrain = terrain_of([](double x, double) { return x < 0.025 ? 0.1 : 0.0; });
    WalkCamera camera(terrain.geometry, {.heading = 90}, eye_height);
    double longest_drop = 0;
    for (int frame = 0; frame < 150; ++frame) {
        const double before = camera.pose().position.y;
        camera.step({.forward = 1}, frame_time);
        longest_drop = std::max(longest_drop, before - camera.pose().position.y);
    }
    EXPECT_LT(longest_drop, 0.1F / 6);
    EXPECT_NEAR(camera.pose().position.y, eye_height, 1e-5);
}

TEST(WalkCamera, KeepsItsHeightOffTheEdgeAndClimbsBackOn) {
    const Terrain terrain = terrain_of(ramp);
    WalkCamera camera(terrain.geometry, {.position = {-0.45F, 0, 0.45F}, .heading = 180}, eye_height);
    const float height = camera.pose().position.y;
    walk(camera, {.forward = 1}, 2);
    walk(camera, {.rightward = -1}, 10);
    EXPECT_GT(camera.pose().position.z, 0.6F);
    EXPECT_NEAR(camera.pose().position.y, height, 1e-6);
    walk(camera, {.forward = -1}, 1.5F);
    EXPECT_GT(camera.pose().position.y, ramp(camera.pose().position.x, 0));
}

TEST(WalkCamera, StaysUnderARoof) {
    Terrain terrain = terrain_of(level);
    add_sheet(terrain, [](double, double) { return 0.3; });
    WalkCamera camera(terrain.geometry, {.position = {-0.55F, 0.11F, 0}, .heading = 90}, eye_height);
    walk(camera, {.forward = 1}, 4);
    EXPECT_NEAR(camera.pose().position.y, 0.1F + eye_height, 1e-5);
}

TEST(OrbitCamera, StartsWithThePreviewsPicture) {
    const Terrain terrain = terrain_of(crags);
    for (const ViewOptions& options : {ViewOptions{}, ViewOptions{.azimuth = -40, .elevation = 90},
                                       ViewOptions{.distance = 0.3F, .target = glm::vec3(0.2F, 0.1F, -0.1F)}}) {
        const View view = OrbitCamera(terrain, options).view(1.6F);
        for (const glm::vec3& point : {glm::vec3(0.2F, 0.1F, -0.1F), {0.1F, 0, -0.2F}, {0.15F, 0.12F, -0.3F}}) {
            const glm::vec2 expected = on_screen(frame_view(terrain, options), point);
            EXPECT_LT(glm::distance(glm::vec2(on_screen(view, point)), expected), 1e-4F);
        }
    }
}

TEST(OrbitCamera, KeepsThePivotInTheMiddleAndTheTerrainBetweenItsPlanes) {
    const Terrain terrain = terrain_of(crags);
    OrbitCamera camera(terrain, {});
    const glm::vec3 pivot = camera.pivot();
    for (int step = 0; step < 60; ++step) {
        camera.turn(37, step < 30 ? -11 : 11);
        camera.zoom(1.1F);
        const View view = camera.view(1);
        EXPECT_LT(glm::length(glm::vec2(on_screen(view, pivot))), 1e-4F);
        EXPECT_NEAR(view.view[1].x, 0, 1e-6);
        for (const glm::vec3& corner : {glm::vec3(-0.5F, 0, -0.5F), {0.5F, 0.2F, 0.5F}}) {
            EXPECT_NEAR(on_screen(view, corner).z, 0.5, 0.5);
        }
    }
}

TEST(OrbitCamera, PansWithTheMouseAndZoomsWithinLimits) {
    OrbitCamera camera(terrain_of(crags), {});
    const glm::vec3 grabbed = camera.pivot();
    camera.pan({0.25F, -0.1F});
    EXPECT_LT(glm::distance(glm::vec2(on_screen(camera.view(1), grabbed)), {0.5F, -0.2F}), 1e-4F);
    camera.zoom(0);
    EXPECT_GT(camera.distance(), 1e-3F);
    camera.zoom(1e30F);
    EXPECT_LT(camera.distance(), 1e3F);
}

TEST(Navigator, AStepStartsAWalkAndTheOrbitWaits) {
    const Terrain terrain = terrain_of(level);
    Navigator navigator(terrain, {}, eye_height);
    navigator.steer({.stride = {.turn_right = 1}}, 0.1F);
    EXPECT_FALSE(navigator.walking());
    const Pose orbit = navigator.pose();
    navigator.steer({.stride = {.forward = 1}}, 0.1F);
    EXPECT_TRUE(navigator.walking());
    EXPECT_NEAR(navigator.pose().position.y, 0.1F + eye_height, 1e-6);
    EXPECT_EQ(navigator.pose().heading, orbit.heading);
    navigator.toggle_walking();
    EXPECT_EQ(navigator.pose(), orbit);
}

TEST(Navigator, ANewBakeKeepsThePlaceUnlessItsSizeDiffers) {
    const Terrain low = terrain_of(level);
    const Terrain raised = terrain_of([](double, double) { return 0.15; });
    const Terrain towering = terrain_of([](double x, double) { return 10 + 20 * x; });
    Navigator navigator(low, {}, eye_height);
    navigator.steer({.stride = {.forward = 1}}, 0.2F);
    const glm::vec3 before = navigator.pose().position;
    navigator.move_to(raised);
    EXPECT_LT(glm::distance(glm::vec3(navigator.pose().position), before + glm::vec3(0, 0.05F, 0)), 1e-6F);
    navigator.move_to(towering);
    EXPECT_EQ(navigator.pose(), Navigator(towering, {}, eye_height).pose());
}

TEST(Eye, CullsNoBoxThatShowsAndMostThatDoNot) {
    const View view = view_from({{0.1F, 0.2F, 0.3F}, 40, -20}, {50, 1.5F, 0.1F}, {{-1, -1, -1}, {1, 1, 1}});
    const glm::mat4 model = glm::scale(glm::rotate(glm::mat4(1), 1.0F, {0, 1, 0}), glm::vec3(2));
    const Eye eye(view, model);
    std::mt19937 random(2);
    std::uniform_real_distribution<float> any(-1, 1);
    int showing = 0;
    int kept = 0;
    for (int i = 0; i < 5000; ++i) {
        const glm::vec3 point{any(random), any(random), any(random)};
        const glm::vec3 screen = on_screen(view, model * glm::vec4(point, 1));
        const bool shows = std::abs(screen.x) < 1 && std::abs(screen.y) < 1 && screen.z > 0 && screen.z < 1;
        const bool may_see = eye.may_see({{point.x, point.y - 0.01F, point.z}, {point.x + 0.01F, point.y, point.z}});
        ASSERT_TRUE(may_see || !shows);
        showing += shows;
        kept += may_see;
    }
    EXPECT_GT(showing, 100);
    EXPECT_LT(kept, showing * 1.1);
    EXPECT_TRUE(eye.may_see({{-100, -100, -100}, {100, 100, 100}}));
}

TEST(Eye, NeedsAQuarterOfTheTuftsAtTwiceTheDistance) {
    const Bounds roots{{-0.5F, 0, -0.5F}, {0.5F, 0, 0.5F}};
    const auto needed = [&](float distance, float scale) {
        const View view = view_from({{0, distance, 0}, 0, -90}, {90, 1, 0.1F}, roots);
        return Eye(view, glm::scale(glm::mat4(1), glm::vec3(scale))).tufts_needed(12000, roots, 0.01F);
    };
    // With this lens a tuft of 1 cm is a 200th of the picture at 1 m.
    EXPECT_EQ(needed(0, 1), 12000);
    EXPECT_EQ(needed(1, 1), 12000);
    EXPECT_NEAR(needed(2, 1), 3000 / grass_fade_factor, 1);
    EXPECT_NEAR(needed(4, 1), 750 / grass_fade_factor, 1);
    EXPECT_NEAR(needed(4, 2), 3000 / grass_fade_factor, 1);
}

}  // namespace
}  // namespace terrabake::viewer
