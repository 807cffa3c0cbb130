#include "world/export/level.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/edge_loops.h"
#include "core/grass_pose.h"
#include "support/scratch_folder.h"
#include "support/worlds.h"
#include "tbk/picture/block_codec.h"
#include "tbk/picture/mip_chain.h"
#include "tbk/writer.h"

namespace terrabake {
namespace {

struct WorldExport : testing::Test {
    World open(const tbk::Bytes& bytes) { return World(test::write_bytes(folder.path() / "world.tbk", bytes)); }

    /// The index claims so many triangles for each tile below the root, and no tile can be read.
    World claiming(std::uint32_t triangles) {
        const EncodedTile root = encode_tile({}, shape.tile({}));
        std::vector<Tile> tiles{root.tile};
        for (std::uint32_t level = 1; level < 3; ++level) {
            for (std::uint32_t i = 0; i < 1U << 2 * level; ++i) {
                Tile& tile = tiles.emplace_back(root.tile);
                tile.key = {level, i % (1U << level), i >> level};
                tile.triangles = triangles;
            }
        }
        tbk::Bytes file;
        write_world(
            tiles, [&](std::size_t i) { return i == 0 ? root.bytes : tbk::Bytes(root.bytes.size()); },
            [&](std::span<const std::byte> more) { file.insert(file.end(), more.begin(), more.end()); });
        return open(file);
    }

    test::ScratchFolder folder;
    test::TestWorld shape;
    Remarks remarks;
};

TEST_F(WorldExport, ALevelIsOneSheetWithEveryTriangleAndItsVerticesValues) {
    const auto share_at = [](double x) { return static_cast<std::uint8_t>(std::lround(128 + 192 * x)); };
    const World world = open(shape.bytes([&](const TileKey&, Terrain& tile) {
        tile.layers.resize(2);
        for (std::size_t i = 0; i < tile.vertex_weights.size(); ++i) {
            const double x = to_metres(tile.geometry.lattice, tile.geometry.vertices[i].position).x;
            const std::uint8_t share = share_at(x + tile.tile.centre[0]);
            tile.vertex_weights[i] = {share, static_cast<std::uint8_t>(255 - share), 0, 0};
        }
        return true;
    }));
    EXPECT_EQ(level_terrain(world, 0, LevelContent::all, remarks), world.root());
    const Terrain level = level_terrain(world, 2, LevelContent::all, remarks);
    EXPECT_EQ(triangle_count(level.geometry), 2 * 32 * 32);
    EXPECT_EQ(level.grid, (std::array{33U, 33U}));
    EXPECT_EQ(level.max_error, world.levels()[2].max_error);
    const std::vector<EdgeLoop> loops = edge_loops(level.geometry);
    ASSERT_EQ(loops.size(), 1);
    EXPECT_EQ(loops[0].size(), 4 * 32);
    for (std::size_t i = 0; i < level.geometry.vertices.size(); ++i) {
        const glm::dvec3 point = to_metres(level.geometry.lattice, level.geometry.vertices[i].position);
        ASSERT_NEAR(point.y, shape.height_at(point.x, point.z), level.max_error + 1e-6);
        ASSERT_EQ(level.vertex_weights.at(i)[0], share_at(point.x));
    }
    EXPECT_EQ(decode_tbk(encode_tbk(level)).geometry, level.geometry);
    EXPECT_TRUE(remarks.warnings.empty());
}

TEST_F(WorldExport, AnAbsentTileLeavesAHole) {
    const World world = open(shape.bytes([](const TileKey& key, Terrain&) { return key != TileKey{2, 1, 2}; }));
    const Terrain level = level_terrain(world, 2, LevelContent::mesh, remarks);
    EXPECT_EQ(edge_loops(level.geometry).size(), 2);
    EXPECT_FALSE(Ground(level.geometry).at(-0.125, 0.125));
}

TEST_F(WorldExport, PicturesAreStitchedWithoutTheirMarginsAndATileMayLackOne) {
    // One channel that steps with each block of the world, so that compression keeps it.
    const auto value_at = [](int x, int y) {
        return static_cast<std::uint8_t>(10 + (x + 2) / 4 * 20 + (y + 2) / 4 * 3);
    };
    const World world = open(shape.bytes([&](const TileKey& key, Terrain& tile) {
        if (key.level != 2 || key == TileKey{2, 3, 0}) return true;
        tile.tile.margins.fill(tile.size[0] / 4);
        Image picture{12, 12};
        for (int i = 0; i < 144; ++i) {
            const int x = 8 * static_cast<int>(key.column) + i % 12 - 2;
            picture.pixels.push_back({value_at(x, 8 * static_cast<int>(key.row) + i / 12 - 2), 0, 0, 255});
        }
        tile.water.map = tbk::texture_with_mips({picture}, TextureFormat::bc5, tbk::in_turn);
        return true;
    }));
    const Image map = decompress_level(level_terrain(world, 2, LevelContent::all, remarks).water.map, 0);
    ASSERT_EQ(map.width, 32);
    ASSERT_EQ(map.height, 32);
    for (int y = 0; y < 32; ++y) {
        for (int x = 0; x < (y < 8 ? 24 : 32); ++x) ASSERT_NEAR(map.at(x, y)[0], value_at(x, y), 2) << x << " " << y;
    }
    EXPECT_EQ(map.at(30, 2)[0], 0);
}

TEST_F(WorldExport, EveryPlantKeepsItsPlaceAndSizeAndLeadingRowsAreSpread) {
    const World world = open(shape.bytes([&](const TileKey& key, Terrain& tile) {
        const auto half = static_cast<float>(tile.size[0] / 2);
        tile.grass = {
            .vertices = std::vector<GrassVertex>(3), .indices{0, 1, 2}, .roots{{-half, 0, -half}, {half, 0.2F, half}}};
        tile.grass.scale_range.fill(1 + static_cast<float>(key.column));
        for (std::uint16_t step = 1; step <= 5; ++step) {
            GrassInstance& tuft = tile.grass.instances.emplace_back();
            tuft.position = {static_cast<std::uint16_t>(10'000 * step), 0, 20'000};
            const glm::vec3 root = root_of(tile.grass.roots, tuft);
            tuft.position[1] =
                static_cast<std::uint16_t>(*Ground(tile.geometry).height_at(root.x, root.z) / 0.2 * 65535);
        }
        return true;
    }));
    const Terrain level = level_terrain(world, 2, LevelContent::all, remarks);
    ASSERT_EQ(level.grass.instances.size(), 16 * 5);
    std::set<int> leading_tiles;
    for (std::size_t i = 0; i < level.grass.instances.size(); ++i) {
        const auto [root, rotation, scale] = pose_of(level.grass, level.grass.instances[i]);
        const glm::ivec2 tile(4 * root.x + 2, 4 * root.z + 2);
        EXPECT_NEAR(root.y, Ground(level.geometry).height_at(root.x, root.z).value(), 1e-5);
        EXPECT_NEAR(4 * root.z + 2 - static_cast<float>(tile.y), 20'000 / 65535.0, 1e-4);
        EXPECT_NEAR(scale, 1 + tile.x, 0.01);
        if (i < 16) leading_tiles.insert(4 * tile.y + tile.x);
    }
    EXPECT_EQ(leading_tiles.size(), 16);
}

TEST_F(WorldExport, TheDefaultLevelIsReportedAndWarnsOfFinerOnes) {
    EXPECT_EQ(default_level(claiming(1000), remarks), 2);
    EXPECT_TRUE(remarks.warnings.empty());
    EXPECT_EQ(default_level(claiming(400'000), remarks), 1);
    EXPECT_EQ(remarks.inferences.back().value, "1");
    EXPECT_NE(remarks.warnings.at(0).find("level 2 has all"), std::string::npos);
}

TEST_F(WorldExport, TooManyTrianglesAreRefusedFromTheIndexAlone) {
    const World world = claiming(4'000'000);
    const std::uint64_t read = world.bytes_read();
    try {
        level_terrain(world, 2, LevelContent::mesh, remarks);
        FAIL();
    } catch (const Error& error) {
        EXPECT_NE(std::string(error.what()).find("use --level 1"), std::string::npos) << error.what();
    }
    EXPECT_EQ(world.bytes_read(), read);
    EXPECT_THROW(level_terrain(world, 3, LevelContent::mesh, remarks), Error);
}

}  // namespace
}  // namespace terrabake
