#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/ground.h"
#include "core/random.h"
#include "marked.h"
#include "mesh/outlines.h"
#include "overlay/clearing.h"
#include "overlay/marking/plane.h"
#include "overlay/markings.h"
#include "support/remarks.h"
#include "support/surfaces.h"

namespace terrabake::test {
namespace {

Features::Path meander(int count, double jitter) {
    Features::Path points;
    for (int i = 0; i < count; ++i) {
        const double t = static_cast<double>(i) / (count - 1);
        const glm::dvec2 noise(random_unit(1, i) - 0.5, random_unit(2, i) - 0.5);
        points.push_back(glm::dvec2(0.8 * t - 0.4, 0.3 * std::sin(12 * t)) + jitter * noise);
    }
    return points;
}

Terrain level_terrain(const Outline* outline = nullptr) {
    return unmarked(sample_surface(33, 33, [](double, double) { return 0.01; }), outline);
}

TEST(Routes, NeitherSinkNorFloat) {
    const Terrain terrain = unmarked(hills(129, 129));
    Remarks remarks;
    const Markings markings = make_markings(route_along(meander(40, 0.05)), terrain, remarks);
    const Ground ground(terrain.geometry);
    ASSERT_GT(markings.indices.size(), 300U);
    for (const glm::dvec3& point : points_on(markings)) {
        const auto under = ground.at(point.x, point.z);
        ASSERT_TRUE(under);
        ASSERT_GT(point.y, under->height);
        ASSERT_LT((point.y - under->height) * under->face_normal.y, shown_route_width(terrain));
    }
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST(Routes, LookUpAndLieOnWater) {
    Terrain terrain = level_terrain();
    for (const float z : {-0.5F, 0.5F}) {
        for (const float x : {0.0F, 0.5F}) terrain.water.vertices.push_back({{x, 0.03F, z}, {0, 1, 0}});
    }
    terrain.water.indices = {0, 2, 1, 1, 2, 3};
    Remarks remarks;
    const Markings markings = make_markings(route_along({{-0.3, 0}, {0.3, 0.1}, {-0.2, 0.12}}), terrain, remarks);
    const double width = shown_route_width(terrain);
    for (const glm::dvec3& point : points_on(markings)) {
        if (std::abs(point.x) < 2 * width) continue;
        ASSERT_NEAR(point.y, (point.x > 0 ? 0.03 : 0.01) + width / 2, width / 2) << point.x;
    }
    for (std::size_t i = 0; i < markings.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return position_of(markings.vertices[markings.indices[i + k]]); };
        ASSERT_GE(glm::cross(corner(1) - corner(0), corner(2) - corner(0)).y, -1e-9);
    }
}

TEST(Routes, ALongTrackKeepsItsCourseWithinTheAllowance) {
    const Terrain terrain = unmarked(hills(65, 65));
    Overlays overlays = route_along(meander(100'000, 0.001));
    overlays.max_triangles = 3000;
    Remarks remarks;
    const Markings markings = make_markings(overlays, terrain, remarks);
    EXPECT_LE(markings.indices.size() / 3, marking_triangles(overlays, terrain));
    EXPECT_LE(marking_triangles(overlays, terrain), 3000U);
    const Features::Path course = meander(200, 0);
    for (const MarkingVertex& vertex : markings.vertices) {
        double nearest = HUGE_VAL;
        for (std::size_t i = 1; i < course.size(); ++i) {
            const glm::dvec2 point(vertex.position[0], vertex.position[2]);
            nearest = std::min(nearest, marking::distance_to_segment(point, course[i - 1], course[i]));
        }
        ASSERT_LT(nearest, shown_route_width(terrain));
    }
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST(Routes, TheCountIsBoundedWhateverIsGiven) {
    const Outline circle = circle_outline(1, 1);
    const Terrain terrain = unmarked(hills(33, 33), &circle);
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        std::uint64_t draws = 0;
        const auto next = [&] { return double{random_unit(seed, draws++)}; };
        Overlays overlays{.files = {{}}, .max_triangles = static_cast<std::size_t>(1500 * next() * next())};
        for (int line = 0; line < 1 + 60 * static_cast<int>(seed % 2); ++line) {
            Features::Path points{{1.2 * next() - 0.6, 1.2 * next() - 0.6}};
            for (int i = 0; i < 6; ++i) points.push_back(points.back() + 0.05 * glm::dvec2{next() - 0.5, next() - 0.5});
            overlays.files[0].lines.push_back({points});
            overlays.files[0].points.push_back({points[0], line % 3 == 0 ? "Hut" : ""});
        }
        Remarks remarks;
        const std::size_t promised = marking_triangles(overlays, terrain);
        EXPECT_LE(make_markings(overlays, terrain, remarks).indices.size() / 3, promised) << seed;
        EXPECT_LE(promised, overlays.max_triangles) << seed;
    }
}

TEST(Routes, ThatComeInPiecesAreJoined) {
    const Features::Path course = meander(300, 0);
    Overlays pieces{.files = {{}}};
    for (std::size_t i = 1; i < course.size(); ++i) {
        pieces.files[0].lines.push_back({{course[i - 1], course[i]}});
        if (i % 3 == 0) std::ranges::reverse(pieces.files[0].lines.back().points);
    }
    Remarks remarks;
    const Terrain terrain = level_terrain();
    EXPECT_TRUE(make_markings(pieces, terrain, remarks) == make_markings(route_along(course), terrain, remarks));
}

TEST(Routes, EndAtTheOutline) {
    const Outline circle = circle_outline(1, 1);
    const Terrain terrain = level_terrain(&circle);
    Remarks remarks;
    double furthest = 0;
    for (const glm::dvec3& point : points_on(make_markings(route_along({{-40, -39}, {40, 39}}), terrain, remarks))) {
        furthest = std::max(furthest, std::hypot(point.x, point.z));
    }
    EXPECT_NEAR(furthest, 0.5, 0.001);
}

TEST(Routes, ABorderOnTheOutlineIsUnbroken) {
    const Outline circle = circle_outline(1, 1);
    Terrain terrain = level_terrain(&circle);
    Remarks remarks;
    terrain.markings = make_markings({.files = {{.polygons = {{circle.rings}}}}}, terrain, remarks);
    const Clearing clearing(terrain, 0.001);
    for (int degrees = 0; degrees < 360; ++degrees) {
        const double angle = glm::radians(static_cast<double>(degrees));
        ASSERT_TRUE(clearing.covers(0.4995 * std::cos(angle), 0.4995 * std::sin(angle))) << degrees;
    }
}

TEST(Routes, ClearTheGrassBesideThem) {
    Terrain terrain = level_terrain();
    EXPECT_FALSE(Clearing(terrain, 0.01).covers(0, 0));
    Remarks remarks;
    terrain.markings = make_markings(route_along({{-0.3, 0}, {0.3, 0}}), terrain, remarks);
    const Clearing clearing(terrain, 0.01);
    EXPECT_TRUE(clearing.covers(0.1, 0));
    EXPECT_TRUE(clearing.covers(0.1, -0.01));
    EXPECT_FALSE(clearing.covers(0.1, 0.025));
    EXPECT_FALSE(clearing.covers(0.35, 0));
}

TEST(Routes, OutsideTheOutlineAreWarnedOf) {
    const Outline circle = circle_outline(1, 1);
    Remarks remarks;
    EXPECT_TRUE(
        make_markings(route_along({{0.4, 0.45}, {0.45, 0.4}}), level_terrain(&circle), remarks).indices.empty());
    EXPECT_TRUE(mentions(warnings_of(remarks), {"outside the outline"}));
}

}  // namespace
}  // namespace terrabake::test
