#include "mesh/keep.h"

#include <gtest/gtest.h>

#include <numbers>

#include "mesh/checks.h"
#include "mesh/pack.h"
#include "support/meshes.h"
#include "terrabake/error.h"

namespace terrabake::test {
namespace {

Geometry kept(const SourceMesh& source) {
    return pack_geometry(mesh_keep(source, std::nullopt).mesh);
}

TEST(Keep, WeldsABallAndShadesItSmoothly) {
    const SourceMesh ball = boulder(12, 0);
    const MeshResult result = mesh_keep(ball, ball.triangles.size());
    EXPECT_FALSE(result.error_is_estimate);
    EXPECT_GT(result.rms_error, 0);
    EXPECT_LE(result.max_error, std::sqrt(3.0) / 2 / 65536);

    const Geometry geometry = pack_geometry(result.mesh);
    EXPECT_EQ(triangle_count(geometry), ball.triangles.size());
    EXPECT_EQ(geometry.vertices.size(), ball.triangles.size() / 2 + 2);
    EXPECT_TRUE(is_watertight(geometry));
    for (const Vertex& vertex : geometry.vertices) {
        const glm::dvec3 outward = glm::normalize(to_metres(geometry.lattice, vertex.position));
        EXPECT_GT(glm::dot(outward, glm::dvec3(decode_normal(vertex.normal))), 0.999);
    }
}

TEST(Keep, ACubeHasHardEdgesAndItsExactSize) {
    const Geometry geometry = kept(cube(3));
    EXPECT_EQ(geometry.vertices.size(), 6U * 4 * 4);
    EXPECT_TRUE(is_watertight(geometry));
    EXPECT_LT(worst_corner_normal(geometry, geometry.chunks[0]), 1e-6);
    EXPECT_TRUE(bounds_of(geometry) == (Bounds{{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}}));
}

TEST(Keep, ARampMeetsItsFloorAtAnEdgeButRoughGroundDoesNot) {
    const auto bent_sheet = [](double twist) {
        SourceMesh sheet;
        add_patch(sheet, 2, 1, [&](std::uint32_t column, std::uint32_t row) {
            return glm::dvec3(column, (column == 2 ? 0.6 : 0) + (column == 1 ? twist * row : 0), row);
        });
        return kept(sheet);
    };
    EXPECT_EQ(bent_sheet(0).vertices.size(), 8U);
    EXPECT_EQ(bent_sheet(0.1).vertices.size(), 6U);
}

TEST(Keep, KeepsEveryTriangleWithAnArea) {
    SourceMesh source;
    source.positions = {{0, 0, 0},   {1, 0, 0},    {0, 0, -1},   {0, 1, 0}, {0, -1, 0},
                        {0.5, 0, 0}, {1e-6, 0, 0}, {0, 0, 1e-6}, {9, 9, 9}};
    source.triangles = {{0, 1, 2}, {0, 1, 2}, {1, 0, 2}, {0, 1, 3}, {1, 0, 4}, {0, 7, 6}};
    const std::size_t with_area = source.triangles.size();
    source.triangles.insert(source.triangles.end(), {{0, 0, 1}, {0, 5, 1}, {8, 8, 8}});

    const Geometry geometry = kept(source);
    EXPECT_EQ(triangle_count(geometry), with_area);
    EXPECT_LT(worst_corner_normal(geometry, geometry.chunks[0]), 1e-6);
    EXPECT_FLOAT_EQ(bounds_of(geometry).high[1], 1);
}

TEST(Keep, TakesAFanOfAnySize) {
    constexpr std::uint32_t segments = 70000;
    SourceMesh disc{{{0, 0, 0}}};
    for (std::uint32_t i = 0; i < segments; ++i) {
        const double angle = 2 * std::numbers::pi * i / segments;
        disc.positions.emplace_back(std::cos(angle), 0, -std::sin(angle));
        disc.triangles.push_back({0, 1 + i, 1 + (i + 1) % segments});
    }
    const Geometry geometry = kept(disc);
    EXPECT_EQ(triangle_count(geometry), segments);
    EXPECT_EQ(std::count_if(geometry.vertices.begin(), geometry.vertices.end(),
                            [](const Vertex& vertex) { return vertex.normal[0] != 0 || vertex.normal[1] != 0; }),
              0);
}

TEST(Keep, SimplifiesFansAndConesToTheWholeCap) {
    for (const std::uint32_t segments : {600, 6000}) {
        for (const double apex : {0.0, 0.7}) {
            SourceMesh cone{{{0, apex, 0}}};
            for (std::uint32_t i = 0; i < segments; ++i) {
                const double angle = 2 * std::numbers::pi * i / segments;
                cone.positions.emplace_back(std::cos(angle), 0, -std::sin(angle));
                cone.triangles.push_back({0, 1 + i, 1 + (i + 1) % segments});
            }
            const MeshResult result = mesh_keep(cone, 200);
            EXPECT_GE(result.mesh.triangles.size(), segments > 1000 ? 199U : 100U);
            EXPECT_LE(result.mesh.triangles.size(), 200U);
            double area = 0;
            for (const Face& face : faces_of(result.mesh)) area += area_vector(result.mesh.lattice, face).y / 2;
            EXPECT_NEAR(area, std::numbers::pi, 0.005);
            EXPECT_LT(result.max_error, 0.005);
        }
    }
}

TEST(Keep, RefusesAMeshWithNoArea) {
    EXPECT_THROW(kept({{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {{0, 1, 2}}}), Error);
    EXPECT_THROW(kept({}), Error);
}

TEST(Keep, SimplifiesToACapAndEstimatesTheError) {
    const MeshResult result = mesh_keep(boulder(20, 0), 600);
    EXPECT_TRUE(result.error_is_estimate);
    EXPECT_LE(result.mesh.triangles.size(), 600U);
    EXPECT_GE(result.mesh.triangles.size(), 580U);
    EXPECT_TRUE(is_watertight(pack_geometry(result.mesh)));

    double deepest_sag = 0;
    for (const Face& face : faces_of(result.mesh)) {
        const auto corner = [&](std::size_t i) { return to_metres(result.mesh.lattice, face[i]); };
        deepest_sag = std::max(deepest_sag, 0.5 - glm::length(corner(0) + corner(1) + corner(2)) / 3);
    }
    EXPECT_GT(result.max_error, deepest_sag / 3);
    EXPECT_LT(result.max_error, deepest_sag * 3);
}

TEST(Keep, NeverPassesACapHoweverLow) {
    SourceMesh shards;
    for (std::uint32_t i = 0; i < 300; ++i) {
        for (int corner = 0; corner < 3; ++corner) {
            shards.positions.emplace_back(random_unit(i, corner, 0), random_unit(i, corner, 1),
                                          random_unit(i, corner, 2));
        }
        shards.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    for (const SourceMesh& source : {shards, cube(4), boulder(6, 1)}) {
        for (const std::size_t cap : {1, 2, 3, 11, 100}) {
            const std::size_t triangles = mesh_keep(source, cap).mesh.triangles.size();
            EXPECT_TRUE(triangles >= 1 && triangles <= cap) << triangles << " for a cap of " << cap;
        }
    }
}

}  // namespace
}  // namespace terrabake::test
