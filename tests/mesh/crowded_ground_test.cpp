// Ground, on meshes that a grid of cells cannot index.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/geometry.h"
#include "core/ground.h"
#include "mesh/keep.h"
#include "mesh/pack.h"
#include "support/meshes.h"

namespace terrabake::test {
namespace {

void expect_as_a_search_of_all_faces(const SourceMesh& source) {
    const Geometry geometry = pack_geometry(mesh_keep(source, std::nullopt).mesh);
    const std::vector<Triangle> faces = list_triangles(geometry);
    const Ground ground(geometry);
    int hits = 0;
    for (int i = 0; i < 150; ++i) {
        const double x = i == 0 ? 0 : 2.2 * random_unit(i, 0) - 1.1;
        const double z = i == 0 ? 0 : 2.2 * random_unit(i, 1) - 1.1;
        const double ceiling = i % 2 == 0 ? 9 : random_unit(i, 2);
        std::optional<double> highest;
        for (const Triangle& face : faces) {
            const auto point = point_on_face(geometry, face, x, z, -1e-7);
            if (point && point->height <= ceiling && highest < point->height) highest = point->height;
        }
        ASSERT_EQ(ground.height_at(x, z, ceiling), highest) << x << ", " << z;
        hits += highest ? 1 : 0;
    }
    EXPECT_GT(hits, 50);
}

TEST(CrowdedGround, OfACone) {
    SourceMesh cone;
    add_patch(cone, 700, 1, [](std::uint32_t column, std::uint32_t row) {
        const double angle = 2 * std::numbers::pi * column / 700;
        return glm::dvec3(row * std::cos(angle), 1.0 - row, -1.0 * row * std::sin(angle));
    });
    expect_as_a_search_of_all_faces(cone);
}

TEST(CrowdedGround, OfStackedFloorsAndShards) {
    SourceMesh floors;
    SourceMesh shards;
    for (std::uint32_t i = 0; i < 300; ++i) {
        add_patch(floors, 1, 1, [&](std::uint32_t column, std::uint32_t row) {
            return glm::dvec3(2.0 * column - 1, i / 300.0, 2.0 * row - 1);
        });
        add_patch(shards, 1, 1, [&](std::uint32_t column, std::uint32_t row) {
            const auto random = [&](int axis) { return random_unit(i, column, row, axis); };
            return glm::dvec3(2 * random(0) - 1, random(1), 2 * random(2) - 1);
        });
    }
    expect_as_a_search_of_all_faces(floors);
    expect_as_a_search_of_all_faces(shards);
}

}  // namespace
}  // namespace terrabake::test
