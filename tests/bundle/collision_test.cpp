#include "bundle/collision.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "bundle/hausdorff.h"
#include "core/geometry.h"
#include "core/ground.h"
#include "mesh/keep.h"
#include "mesh/pack.h"

namespace terrabake::bundle {
namespace {

TEST(Hausdorff, FindsTheHeightOfATent) {
    const std::vector<glm::dvec3> points{{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}, {0, 1, 0}};
    const std::vector<Triangle> floor{{0, 1, 2}, {0, 2, 3}};
    const std::vector<Triangle> tent{{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
    EXPECT_TRUE(lie_within(points, floor, tent, 1.05));
    EXPECT_FALSE(lie_within(points, floor, tent, 0.995));
    EXPECT_FALSE(lie_within(points, tent, floor, 0.995));
}

TEST(Hausdorff, SeesAGapThatNoVertexShows) {
    // One quadrilateral, folded along either diagonal. The two are furthest apart in the middle.
    const std::vector<glm::dvec3> points{{-9, 0, -9}, {-9, 1, 9}, {9, 0, 9}, {9, 1, -9}};
    const std::vector<Triangle> valley{{0, 1, 2}, {0, 2, 3}};
    const std::vector<Triangle> ridge{{1, 2, 3}, {1, 3, 0}};
    EXPECT_FALSE(lie_within(points, valley, ridge, 0.95));
    EXPECT_TRUE(lie_within(points, valley, ridge, 1.1));
}

TEST(Collider, OfAKeptMeshIsSmallerAndKeepsItsBoundAndAThinMast) {
    constexpr std::uint32_t side = 41;
    SourceMesh source;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const std::uint32_t row = i / side;
        const double x = (i % side) / 40.0 - 0.5;
        const double z = row / 40.0 - 0.5;
        source.positions.emplace_back(x, 0.05 + 0.05 * std::sin(5 * x) * std::cos(4 * z), z);
        if (i % side == 0 || row == 0) continue;
        source.triangles.insert(source.triangles.end(), {{i - side - 1, i - 1, i}, {i - side - 1, i, i - side}});
    }
    source.positions.insert(source.positions.end(), {{0, 0.06, 0}, {0.001, 0.06, 0}, {0, 0.4, 0}});
    source.triangles.push_back({side * side, side * side + 1, side * side + 2});
    const Terrain terrain{.mesh_kind = MeshKind::keep,
                          .size = {1, 0.4, 1},
                          .geometry = pack_geometry(mesh_keep(source, std::nullopt).mesh)};

    constexpr double bound = 0.002;
    const Collider collider = make_collider(terrain, Heights(terrain, nullptr), bound);
    EXPECT_LE(collider.error, bound);
    EXPECT_LT(triangle_count(collider.geometry), source.triangles.size() / 2);
    EXPECT_NEAR(bounds_of(collider.geometry).high[1], 0.4, bound);
    // No slope is over 0.25, so a vertical gap is at most 1.04 times the shortest.
    const Ground ground(collider.geometry);
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const glm::dvec3& point = source.positions[i];
        if (std::max(std::abs(point.x), std::abs(point.z)) > 0.49) continue;
        EXPECT_NEAR(ground.height_at(point.x, point.z).value_or(-1), point.y, 1.04 * bound + 1e-4);
    }
}

}  // namespace
}  // namespace terrabake::bundle
