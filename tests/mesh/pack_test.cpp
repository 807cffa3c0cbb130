#include "mesh/pack.h"

#include <gtest/gtest.h>
#include <meshoptimizer.h>
#include <tbb/task_arena.h>

#include <map>

#include "mesh/checks.h"
#include "mesh/mesher.h"
#include "support/surfaces.h"

namespace terrabake::test {
namespace {

// A normal has 16 bits for each of two coordinates.
constexpr double normal_precision = 1e-4;

const Mesh& hilly_grid() {
    static const Mesh mesh = mesh_grid(hills(161, 100), 0.15, {}).mesh;
    return mesh;
}

const Mesh& hilly_adaptive() {
    static const Mesh mesh =
        mesh_adaptive(hills(400, 300), 0.15, {.max_triangles = 30000, .effort = Effort::fast}).mesh;
    return mesh;
}

double loads_per_triangle(const Geometry& geometry, unsigned cache_entries) {
    std::vector<unsigned> indices;
    for (const Triangle& triangle : list_triangles(geometry))
        indices.insert(indices.end(), triangle.begin(), triangle.end());
    return meshopt_analyzeVertexCache(indices.data(), indices.size(), geometry.vertices.size(), cache_entries, 0, 0)
        .acmr;
}

double indices_per_triangle(const Geometry& geometry) {
    return static_cast<double>(geometry.strips.size()) / static_cast<double>(triangle_count(geometry));
}

Mesh tangle(std::uint32_t points, std::uint32_t triangles, std::uint64_t seed) {
    Mesh mesh;
    for (std::uint32_t i = 0; i < points; ++i) {
        const auto anywhere = [&](int axis) { return static_cast<std::int32_t>(hash_of(seed, i, axis) % 1000); };
        mesh.points.push_back({anywhere(0), static_cast<std::int32_t>(i), anywhere(2)});
    }
    for (std::uint32_t i = 0; mesh.triangles.size() < triangles; ++i) {
        const auto any = [&](int corner) { return static_cast<std::uint32_t>(hash_of(seed, i, corner, 0) % points); };
        if (any(0) != any(1) && any(1) != any(2) && any(2) != any(0))
            mesh.triangles.push_back({any(0), any(1), any(2)});
    }
    return mesh;
}

TEST(Pack, StripsDrawExactlyTheTrianglesThatWentIn) {
    for (const Mesh* mesh : {&hilly_grid(), &hilly_adaptive()}) {
        const Geometry geometry = pack_geometry(*mesh);
        EXPECT_GT(geometry.chunks.size(), 1U);
        EXPECT_EQ(triangle_count(geometry), mesh->triangles.size());
        EXPECT_TRUE(faces_of(geometry) == faces_of(*mesh));
    }
}

TEST(Pack, KeepsTrianglesThatFormNoSurface) {
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
        const Mesh mesh = tangle(3 + seed / 2, 1 + 5 * seed, seed);
        EXPECT_TRUE(faces_of(pack_geometry(mesh)) == faces_of(mesh)) << seed;
    }
}

TEST(Pack, StripsAreShortAndSuitTheVertexCache) {
    // With two triangles a vertex, no order can load fewer than 0.5; strips with no care for the cache load 1.
    const Geometry grid = pack_geometry(hilly_grid());
    EXPECT_LE(indices_per_triangle(grid), 1.2);
    EXPECT_LE(loads_per_triangle(grid, 16), 0.62);
    const Geometry adaptive = pack_geometry(hilly_adaptive());
    EXPECT_LE(indices_per_triangle(adaptive), 1.8);
    EXPECT_LE(loads_per_triangle(adaptive, 16), 0.8);
    EXPECT_LE(loads_per_triangle(adaptive, 32), 0.7);
}

TEST(Pack, GridsOfAnyShapeMeetTheIndexLimit) {
    for (const auto& [columns, rows] :
         {std::pair{33, 33}, {64, 17}, {17, 64}, {130, 12}, {9, 9}, {8, 16}, {2, 13000}, {500, 2}, {5, 500}}) {
        const Mesh mesh = mesh_grid(hills(columns, rows), 0.15, {}).mesh;
        const Geometry geometry = pack_geometry(mesh);
        EXPECT_TRUE(faces_of(geometry) == faces_of(mesh)) << columns << " x " << rows;
        EXPECT_LE(indices_per_triangle(geometry), 1.2) << columns << " x " << rows;
    }
}

TEST(Pack, NormalsAreTheAreaWeightedAverageOverAllChunks) {
    const Mesh& mesh = hilly_adaptive();
    std::map<Position, glm::dvec3> sums;
    for (const Face& face : faces_of(mesh)) {
        for (const Position& corner : face)
            sums.try_emplace(corner, 0.0).first->second += area_vector(mesh.lattice, face);
    }
    const Geometry geometry = pack_geometry(mesh);
    ASSERT_GT(geometry.vertices.size(), sums.size());
    std::map<Position, Vertex> first_copy;
    for (const Vertex& vertex : geometry.vertices) {
        const glm::dvec3 normal = decode_normal(vertex.normal);
        ASSERT_LT(glm::distance(normal, glm::normalize(sums.at(vertex.position))), normal_precision);
        ASSERT_TRUE(first_copy.try_emplace(vertex.position, vertex).first->second == vertex);
    }
}

TEST(Pack, APlaneHasItsOwnNormalUpToTheRim) {
    Heightfield plane = sample_surface(9, 5, [](double x, double z) { return 0.5 + 0.25 * x - 0.5 * z; });
    for (const Vertex& vertex : pack_geometry(mesh_grid(plane, 1, {}).mesh).vertices) {
        const glm::dvec3 normal = decode_normal(vertex.normal);
        EXPECT_LT(glm::distance(normal, glm::normalize(glm::dvec3(-0.25, 1, 0.5))), normal_precision);
    }
}

TEST(Pack, WideWaterStaysLevelBesideASteepBank) {
    // The water is 1,000 wide and the bank, at 45 degrees, 10.
    const Mesh shore{{},
                     {{0, 0, 0}, {0, 0, 50}, {1000, 0, 0}, {1000, 0, 50}, {1010, 10, 0}, {1010, 10, 50}},
                     {{0, 1, 2}, {2, 1, 3}, {2, 3, 4}, {4, 3, 5}}};
    for (const Vertex& vertex : pack_geometry(shore).vertices) {
        if (vertex.position[1] > 0) continue;
        EXPECT_LT(std::abs(decode_normal(vertex.normal).x), 0.02);
    }
}

TEST(Pack, ChunksHoldTheirVerticesAndBarelyOverlap) {
    const Geometry geometry = pack_geometry(hilly_adaptive());
    const auto plan_area = [](const Bounds& box) { return (box.high[0] - box.low[0]) * (box.high[2] - box.low[2]); };
    float covered = 0;
    for (const Chunk& chunk : geometry.chunks) {
        covered += plan_area(chunk.bounds);
        for (std::uint32_t i = 0; i < chunk.vertex_count; ++i) {
            const glm::dvec3 point = to_metres(geometry.lattice, geometry.vertices[chunk.first_vertex + i].position);
            for (int axis = 0; axis < 3; ++axis) {
                ASSERT_TRUE(chunk.bounds.low[axis] <= point[axis] && point[axis] <= chunk.bounds.high[axis]);
            }
        }
    }
    EXPECT_LT(covered, 1.1F * plan_area(bounds_of(geometry)));
}

TEST(Pack, LooseTrianglesOverflowIntoAnotherChunk) {
    Mesh mesh;
    for (std::int32_t i = 0; i < 23000; ++i) {
        const auto first = static_cast<std::uint32_t>(mesh.points.size());
        mesh.points.insert(mesh.points.end(), {{0, i, 0}, {0, i, 1}, {1, i, 0}});
        mesh.triangles.push_back({first, first + 1, first + 2});
    }
    const Geometry geometry = pack_geometry(mesh);
    ASSERT_EQ(geometry.chunks.size(), 2U);
    EXPECT_EQ(geometry.chunks[0].vertex_count, max_chunk_vertices);
    EXPECT_TRUE(faces_of(geometry) == faces_of(mesh));
}

TEST(Pack, DoesNotDependOnTheThreadCount) {
    const auto pack_on = [](int threads) {
        return tbb::task_arena(threads).execute([] { return pack_geometry(hilly_adaptive()); });
    };
    EXPECT_TRUE(pack_on(1) == pack_on(2));
}

}  // namespace
}  // namespace terrabake::test
