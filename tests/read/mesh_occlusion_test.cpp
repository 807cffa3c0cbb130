#include "field/mesh_occlusion.h"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/geometry.h"

namespace terrabake::test {
namespace {

constexpr int sheet_cells = 32;

// A chunk of its own, whose front is along `across` x `along`. Each is a cell's step on the lattice.
void add_sheet(Geometry& geometry, const glm::ivec3& corner, const glm::ivec3& across, const glm::ivec3& along) {
    Chunk chunk{.first_vertex = static_cast<std::uint32_t>(geometry.vertices.size()),
                .first_index = static_cast<std::uint32_t>(geometry.strips.size())};
    const auto normal = encode_normal(glm::cross(glm::vec3(across), glm::vec3(along)));
    for (int row = 0; row <= sheet_cells; ++row) {
        for (int column = 0; column <= sheet_cells; ++column) {
            const glm::ivec3 p = corner + across * column + along * row;
            geometry.vertices.push_back({{p.x, p.y, p.z}, normal});
            const int number = static_cast<int>(chunk.vertex_count++);
            if (row == 0) continue;
            for (const int index : {number, number - sheet_cells - 1})
                geometry.strips.push_back(static_cast<std::uint16_t>(index));
        }
        geometry.strips.push_back(strip_restart);
    }
    chunk.index_count = static_cast<std::uint32_t>(geometry.strips.size()) - chunk.first_index;
    geometry.chunks.push_back(chunk);
}

// Of the first sheet.
int occlusion_at(const std::vector<std::uint8_t>& occlusion, int column, int row) {
    return occlusion.at(row * (sheet_cells + 1) + column);
}

TEST(MeshOcclusion, IsWholeOnAnyPlane) {
    for (const glm::ivec3& slope : {glm::ivec3(7, 0, 0), glm::ivec3(7, 7, 0), glm::ivec3(3, -5, 1)}) {
        Geometry plane;
        add_sheet(plane, {}, {1, 3, 7}, slope);
        EXPECT_EQ(std::ranges::min(mesh_occlusion(plane)), 255);
    }
}

TEST(MeshOcclusion, DarkensAFloorTowardsAWallAndUnderARoof) {
    Geometry room;
    add_sheet(room, {}, {0, 0, 10}, {10, 0, 0});
    add_sheet(room, {}, {0, 10, 0}, {0, 0, 10});
    add_sheet(room, {224, 5, 112}, {0, 0, 3}, {3, 0, 0});
    const std::vector<std::uint8_t> occlusion = mesh_occlusion(room);
    // A wall hides half of the sky at its foot, and the vertex there stands for a cell's width of floor.
    EXPECT_GT(occlusion_at(occlusion, 16, 0), 120);
    EXPECT_LT(occlusion_at(occlusion, 16, 0), 170);
    EXPECT_LT(occlusion_at(occlusion, 16, 0), occlusion_at(occlusion, 16, 2));
    EXPECT_EQ(occlusion_at(occlusion, 16, 12), 255);
    EXPECT_LT(occlusion_at(occlusion, 16, 27), 25);
    EXPECT_EQ(tbb::task_arena(1).execute([&] { return mesh_occlusion(room); }), occlusion);
}

TEST(MeshOcclusion, HasNoSeamBetweenChunks) {
    Geometry room;
    add_sheet(room, {}, {0, 0, 5}, {10, 0, 0});
    add_sheet(room, {0, 0, 160}, {0, 0, 5}, {10, 0, 0});
    add_sheet(room, {}, {0, 10, 0}, {0, 0, 10});
    const std::vector<std::uint8_t> occlusion = mesh_occlusion(room);
    ASSERT_LT(occlusion_at(occlusion, sheet_cells, 1), 230);
    for (int row = 0; row <= sheet_cells; ++row) {
        EXPECT_EQ(occlusion_at(occlusion, sheet_cells, row), occlusion_at(occlusion, 0, row + sheet_cells + 1));
    }
}

}  // namespace
}  // namespace terrabake::test
