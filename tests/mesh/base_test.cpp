#include "mesh/base.h"

#include <gtest/gtest.h>

#include "mesh/checks.h"
#include "mesh/mesher.h"
#include "mesh/pack.h"
#include "support/surfaces.h"
#include "terrabake/error.h"

namespace terrabake::test {
namespace {

void expect_solid(const Heightfield& field, const Mesh& mesh, double depth) {
    const Geometry surface = pack_geometry(mesh);
    Geometry solid = surface;
    add_base(solid, depth);

    const auto rim_edges = std::count_if(mesh.points.begin(), mesh.points.end(), [&](const Position& point) {
        return point[0] == 0 || point[0] == field.columns - 1 || point[2] == 0 || point[2] == field.rows - 1;
    });
    EXPECT_EQ(triangle_count(solid), triangle_count(surface) + base_triangle_count(rim_edges));
    EXPECT_TRUE(is_watertight(solid));
    const double step = mesh.lattice.step[1];
    EXPECT_NEAR(bounds_of(solid).low[1], -depth, step + 1e-7);
    EXPECT_NEAR(signed_volume(solid), signed_volume(surface) + field.width * field.depth * depth, step);
    for (const Face& face : faces_of(solid)) ASSERT_GT(glm::length(area_vector(solid.lattice, face)), 0);
    for (std::size_t i = 0; i < solid.chunks.size(); ++i) {
        EXPECT_EQ(solid.chunks[i].is_base, i >= surface.chunks.size());
        // A wall's vertices have its own normal, so this also finds any triangle of it that has turned over.
        if (solid.chunks[i].is_base) {
            EXPECT_LT(worst_corner_normal(solid, solid.chunks[i]), 1e-6);
        }
    }
}

TEST(Base, ClosesHillsIntoASolid) {
    const Heightfield field = hills(90, 60);
    expect_solid(field, mesh_adaptive(field, 0.15, {.max_error = 0.0005}).mesh, 0.02);
}

TEST(Base, ClosesRimsThatAreStraightJaggedOrAllButOnTheFloor) {
    const std::vector<Heightfield> fields{
        sample_surface(2, 2, [](double, double) { return 0; }),
        sample_surface(40, 7, [](double, double) { return 0.1; }),
        sample_surface(33, 33, [](double x, double z) { return 0.125 + x / 8 + z / 8; }),
        sample_surface(2, 300, [](double, double z) { return z * z; }),
        sample_surface(
            200, 9, [](double x, double z) { return 0.25 * random_unit(std::lround(1e4 * x), std::lround(1e4 * z)); }),
    };
    for (const Heightfield& field : fields) {
        for (const double depth : {0.0, 1e-5, 0.01, 3.0}) {
            SCOPED_TRACE(testing::Message() << field.columns << " columns, " << depth << " m deep");
            expect_solid(field, mesh_grid(field, 0.25, {}).mesh, depth);
        }
    }
}

TEST(Base, RefusesAFloorThatTheTerrainWouldPierce) {
    const Heightfield field = sample_surface(5, 5, [](double x, double z) { return x * x + z * z - 0.02; });
    const Mesh mesh = mesh_grid(field, 0.5, {}).mesh;
    Geometry geometry = pack_geometry(mesh);
    EXPECT_THROW(add_base(geometry, 0.01), Error);
    EXPECT_TRUE(geometry == pack_geometry(mesh));
    expect_solid(field, mesh, 0.03);
}

TEST(Base, RefusesADepthPastTheLattice) {
    Geometry geometry = pack_geometry(mesh_grid(hills(5, 5), 0.15, {}).mesh);
    EXPECT_THROW(add_base(geometry, 1000), Error);
}

}  // namespace
}  // namespace terrabake::test
