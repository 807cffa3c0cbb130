#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <string>

#include "core/edge_loops.h"
#include "core/ground.h"
#include "core/plinth.h"
#include "mesh/base.h"
#include "mesh/checks.h"
#include "mesh/mesher.h"
#include "mesh/outlines.h"
#include "mesh/pack.h"
#include "support/surfaces.h"
#include "terrabake/error.h"

namespace terrabake::test {
namespace {

using Polygons = std::vector<std::vector<OutlineRing>>;

OutlineRing box_ring(double left, double top, double right, double bottom) {
    return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

double area_of(const Outline& outline) {
    double area = 0;
    for (const OutlineRing& ring : outline.rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const glm::dvec2& next = ring[(i + 1) % ring.size()];
            area += (ring[i].x * next.y - next.x * ring[i].y) / 2;
        }
    }
    return area;
}

// Expects a closed solid over the outline, and reported errors that are the true ones.
Geometry expect_cut(const Heightfield& field, const Outline& outline, const MeshResult& result) {
    Geometry solid = pack_geometry(result.mesh);
    double area = 0;
    for (const Face& face : faces_of(solid)) {
        const double face_area = area_vector(solid.lattice, face).y / 2;
        EXPECT_GT(face_area, 0);
        area += face_area;
    }
    EXPECT_NEAR(area, area_of(outline), 1e-3 + 4 * result.outline_error);

    const Ground ground(solid);
    double worst = 0;
    double squares = 0;
    int count = 0;
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            const auto point = ground.at(field.x_of(column), field.z_of(row));
            if (!point) continue;
            const double error = std::abs(point->height - field.at(column, row));
            worst = std::max(worst, error);
            squares += error * error;
            ++count;
        }
    }
    EXPECT_NEAR(result.max_error, worst, 1e-8);
    EXPECT_NEAR(result.rms_error, std::sqrt(squares / std::max(count, 1)), 1e-8);

    add_base(solid, 0.01);
    EXPECT_TRUE(is_watertight(solid));
    double underside = 0;
    for (const Face& face : faces_of(solid)) underside -= std::min(area_vector(solid.lattice, face).y / 2, 0.0);
    EXPECT_NEAR(underside, area, 1e-9);
    return solid;
}

TEST(Outline, KeepsTheBoundAndFillsTheCap) {
    const Heightfield field = hills(97, 81);
    const Polygons ring_and_island{{box_ring(-0.45, -0.3, 0.2, 0.3), {{-0.2, -0.1}, {0.05, 0}, {-0.1, 0.17}}},
                                   {{{0.3, 0}, {0.9, 0.2}, {0.4, -0.9}}}};
    for (const Outline& outline : {circle_outline(field.width, field.depth), hexagon_outline(field.width, field.depth),
                                   polygon_outline(ring_and_island, field.width, field.depth)}) {
        const MeshResult bounded = mesh_adaptive(field, 0.15, {.max_error = 0.0004, .outline = &outline});
        EXPECT_LE(bounded.max_error, 0.0004);
        expect_cut(field, outline, bounded);
        for (const Effort effort : {Effort::fast, Effort::normal}) {
            const MeshOptions options{.max_triangles = 3000, .with_base = true, .effort = effort, .outline = &outline};
            const Geometry solid = expect_cut(field, outline, mesh_adaptive(field, 0.15, options));
            EXPECT_LE(triangle_count(solid), 3000U);
            EXPECT_GE(triangle_count(solid), 2910U);
        }
    }
}

TEST(Outline, SpendsNothingOnTheGroundOutside) {
    const Heightfield smooth = hills(129, 129);
    Heightfield rough = smooth;
    for (int row = 0; row < 40; ++row) {
        for (int column = 0; column < 129; ++column) rough.at(column, row) = 0.15F * random_unit(column, row);
    }
    const Outline outline = polygon_outline(Polygons{{{{-0.4, -0.1}, {0.4, -0.05}, {0, 0.45}}}}, 1, 1);
    const MeshOptions options{.max_triangles = 800, .outline = &outline};
    EXPECT_EQ(faces_of(mesh_adaptive(rough, 0.15, options).mesh), faces_of(mesh_adaptive(smooth, 0.15, options).mesh));
}

TEST(Outline, IsRoundOnACoarseGridWithSmoothWalls) {
    const Heightfield field = hills(9, 9);
    const Outline outline = circle_outline(1, 1);
    const MeshResult result = mesh_grid(field, 0.15, {.outline = &outline});
    EXPECT_LE(result.max_error, result.height_step / 2);
    const Geometry solid = expect_cut(field, outline, result);
    Terrain shown{.size = {1, 0.15, 1}, .geometry = pack_geometry(result.mesh)};
    add_plinth(shown);
    for (const Geometry& geometry : {solid, shown.geometry}) {
        const Chunk& base = geometry.chunks.back();
        ASSERT_TRUE(base.is_base);
        for (const Vertex& vertex : std::span(geometry.vertices).subspan(base.first_vertex)) {
            const glm::dvec3 point = to_metres(geometry.lattice, vertex.position) * glm::dvec3(1, 0, 1);
            const glm::dvec3 normal = decode_normal(vertex.normal);
            EXPECT_NEAR(glm::length(point), 0.5, 2e-5);
            EXPECT_TRUE(normal.y < -0.999 || glm::distance(normal, 2.0 * point) < 0.01);
        }
        EXPECT_LT(worst_corner_normal(geometry, base), 0.02);
    }
}

TEST(Outline, GivesAHexagonSharpCorners) {
    const Heightfield field = hills(33, 33);
    const Outline outline = hexagon_outline(1, 1);
    EXPECT_NEAR(area_of(outline), 3 * std::sqrt(3.0) / 8, 1e-12);
    const Geometry solid =
        expect_cut(field, outline, mesh_adaptive(field, 0.15, {.max_error = 0.001, .outline = &outline}));
    EXPECT_LT(worst_corner_normal(solid, solid.chunks.back()), 0.002);
}

TEST(Outline, ClosesPolygonsThatTouchAndCross) {
    const Heightfield field = hills(17, 17);
    const std::vector<std::pair<Polygons, double>> known{
        {{{box_ring(-0.25, -0.25, 0, 0)}, {box_ring(0, 0, 0.25, 0.25)}}, 0.125},
        {{{box_ring(-0.25, -0.25, 0, 0)}, {box_ring(0, 0, 0.25, -0.25)}}, 0.125},
        {{{{{-0.25, -0.25}, {0.25, 0.25}, {0.25, -0.25}, {-0.25, 0.25}, {-0.25, -0.25}}}}, 0.125},
        {{{box_ring(-9, -9, 9, 9), {{-0.5, 0}, {0, -0.25}, {0, 0.25}}}}, 0.875},
        {{{box_ring(0.01, 0.01, 0.02, 0.03)}}, 0.0002},
    };
    for (const auto& [polygons, area] : known) {
        const Outline outline = polygon_outline(polygons, 1, 1);
        EXPECT_NEAR(area_of(outline), area, 1e-6);
        expect_cut(field, outline, mesh_grid(field, 0.15, {.outline = &outline}));
    }
    for (int seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        // On few places, so that corners and edges often coincide.
        const auto coordinate = [&](int i, int axis) {
            return std::floor(random_unit(seed, i, axis) * 11) / 8 - 0.625;
        };
        Polygons polygons(2, std::vector<OutlineRing>(2));
        for (int i = 0; i < 28; ++i) polygons[i % 2][i / 22].emplace_back(coordinate(i, 0), coordinate(i, 1));
        const Outline outline = polygon_outline(polygons, 1, 1);
        const MeshOptions options{.max_triangles = 900, .with_base = true, .outline = &outline};
        EXPECT_LE(triangle_count(expect_cut(field, outline, mesh_adaptive(field, 0.15, options))), 900U);
    }
}

TEST(Outline, JoinsDenseNeighboursWithoutACrack) {
    OutlineRing border;
    for (int i = 0; i <= 21'000; ++i)
        border.emplace_back(0.1 * std::sin(i / 500.0) + 1e-5 * random_unit(i), i / 15'000.0 - 0.7);
    Polygons polygons{{border}, {border}};
    polygons[0][0].insert(polygons[0][0].end(), {{-0.3, 0.7}, {-0.3, -0.7}});
    polygons[1][0].insert(polygons[1][0].end(), {{0.6, 0.7}, {900, 0}, {0.6, -0.7}});
    const Outline outline = polygon_outline(polygons, 1, 1);
    EXPECT_EQ(outline.rings.size(), 1U);
    EXPECT_NEAR(area_of(outline), 0.8, 1e-4);
}

TEST(Outline, ThatCoversAllChangesNothing) {
    const Heightfield field = hills(33, 20);
    const std::vector<std::uint8_t> no_voids(field.heights.size());
    for (const Outline& outline : {polygon_outline(Polygons{{box_ring(-2, -2, 2, 2)}}, field.width, field.depth),
                                   data_outline(field, no_voids)}) {
        EXPECT_TRUE(pack_geometry(mesh_adaptive(field, 0.15, {.max_triangles = 300, .outline = &outline}).mesh) ==
                    pack_geometry(mesh_adaptive(field, 0.15, {.max_triangles = 300}).mesh));
    }
}

TEST(Outline, RefusesWhatMissesTheTerrainOrPassesTheCap) {
    const Heightfield field = hills(9, 9);
    const Outline beside = polygon_outline(Polygons{{box_ring(1, 1, 2, 2)}}, 1, 1);
    EXPECT_TRUE(beside.rings.empty());
    EXPECT_THROW(mesh_grid(field, 0.15, {.outline = &beside}), Error);
    const Outline hexagon = hexagon_outline(1, 1);
    EXPECT_THROW(mesh_grid(field, 0.15, {.max_triangles = 50, .outline = &hexagon}), Error);
    EXPECT_THROW(mesh_adaptive(field, 0.15, {.max_triangles = 19, .with_base = true, .outline = &hexagon}), Error);
    const MeshResult fewest = mesh_adaptive(field, 0.15, {.max_triangles = 20, .with_base = true, .outline = &hexagon});
    EXPECT_EQ(triangle_count(expect_cut(field, hexagon, fewest)), 20U);
}

TEST(Outline, OfAScanHasNoStairs) {
    const Heightfield field = hills(101, 101);
    std::vector<std::uint8_t> is_void;
    for (int row = 0; row < 101; ++row) {
        for (int column = 0; column < 101; ++column) {
            const double radius = std::hypot(field.x_of(column) - 0.013, field.z_of(row));
            is_void.push_back(radius > 0.43 || radius < 0.15 || (column == 20 && row == 50));
        }
    }
    const Outline outline = data_outline(field, is_void);
    ASSERT_EQ(outline.rings.size(), 2U);
    double length = 0;
    for (const OutlineRing& ring : outline.rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) length += glm::distance(ring[i], ring[(i + 1) % ring.size()]);
    }
    EXPECT_NEAR(length / (2 * std::numbers::pi * (0.43 + 0.15)), 1, 0.01);
    EXPECT_NEAR(area_of(outline) / (std::numbers::pi * (0.43 * 0.43 - 0.15 * 0.15)), 1, 0.01);
    expect_cut(field, outline, mesh_adaptive(field, 0.15, {.max_error = 0.001, .outline = &outline}));

    const std::vector<std::uint8_t> mask = outline_mask(outline, 11, 11, {-0.5, -0.5}, {0.5, 0.5});
    for (int i = 0; i < 121; ++i) EXPECT_EQ(mask[i] != 0, is_inside(outline, glm::dvec2(i % 11, i / 11) / 10.0 - 0.5));
}

TEST(Outline, KeepsOpenWaterLevelUpToTheEdge) {
    const Heightfield field = sample_surface(
        257, 257, [](double x, double z) { return std::max(x - 0.1, 0.0) * (0.2 + 0.1 * std::sin(30 * z)); });
    const Outline outline = circle_outline(1, 1);
    const MeshResult result = mesh_adaptive(field, 0.12, {.max_error = 0.004, .outline = &outline});
    const Geometry geometry = pack_geometry(result.mesh);
    const Ground ground(geometry);
    for (int step = 0; step < 100; ++step) {
        const double angle = std::numbers::pi * (0.52 + 0.0096 * step);
        const double height = ground.at(0.495 * std::cos(angle), 0.495 * std::sin(angle)).value().height;
        EXPECT_LE(std::abs(height), result.height_step);
    }
}

}  // namespace
}  // namespace terrabake::test
