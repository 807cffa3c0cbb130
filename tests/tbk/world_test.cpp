#include "terrabake/world.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/scratch_folder.h"
#include "support/worlds.h"
#include "tbk/world_check.h"
#include "tbk/world_index.h"
#include "tbk/writer.h"

namespace terrabake {
namespace {

class WorldFile : public testing::Test {
protected:
    World open(const tbk::Bytes& bytes) const { return World(test::write_bytes(path, bytes)); }

    test::ScratchFolder folder;
    std::filesystem::path path = folder.write("world.tbk", "");
    test::TestWorld made;
};

TEST_F(WorldFile, GivesBackEveryTileInsideItsParentsBox) {
    const tbk::Bytes bytes = made.bytes();
    const World world = open(bytes);
    ASSERT_EQ(world.levels().size(), 3U);
    EXPECT_EQ(world.levels()[2].tiles, 16U);
    EXPECT_EQ(world.levels()[2].triangles, 16U * 128);
    EXPECT_EQ(world.summary().total_bytes, bytes.size());
    std::size_t tiles = 0;
    verify_world(world, [&](const Tile& tile, const Terrain& terrain, const TbkSummary&) {
        ++tiles;
        EXPECT_TRUE(terrain == made.tile(tile.key));
        EXPECT_EQ(tile.max_error, terrain.max_error);
        EXPECT_GE(tile.low[1], world.root_tile().low[1]);
        EXPECT_LE(tile.high[1], world.root_tile().high[1]);
    });
    EXPECT_EQ(tiles, 21U);
}

TEST_F(WorldFile, OpensByItsRootAloneWhichIsWhatOlderCallsGive) {
    const tbk::Bytes bytes = made.bytes();
    const World world = open(bytes);
    EXPECT_EQ(world.bytes_read(), world.levels()[0].bytes);
    EXPECT_LT(world.bytes_read(), bytes.size() / 8);
    EXPECT_TRUE(read_tbk(path) == made.tile({}));
    EXPECT_TRUE(decode_tbk(bytes) == made.tile({}));
}

TEST_F(WorldFile, AnOrdinaryFileIsOneTile) {
    made.levels = 1;
    const tbk::Bytes bytes = made.bytes();
    EXPECT_TRUE(bytes == encode_tbk(made.tile({})));
    const World world = open(bytes);
    EXPECT_EQ(world.levels().size(), 1U);
    EXPECT_TRUE(world.children(world.root_tile()).empty());
    EXPECT_EQ(world.root_tile().triangles, 128U);
}

TEST_F(WorldFile, MayLackTilesButNotTheirParents) {
    const auto without = [&](auto is_absent) {
        return made.bytes([=](const TileKey& key, Terrain&) { return !is_absent(key); });
    };
    const World world = open(without([](const TileKey& key) { return key.level == 2 && key.column == 3; }));
    EXPECT_EQ(world.children(world.children(world.root_tile())[1]).size(), 2U);
    EXPECT_NO_THROW(verify_world(world));
    EXPECT_THROW(without([](const TileKey& key) { return key == TileKey{1, 1, 0}; }), Error);
}

TEST_F(WorldFile, ADamagedTileIsNamedAndHarmsNoOther) {
    tbk::Bytes bytes = made.bytes();
    bytes.back() ^= std::byte{1};
    const World world = open(bytes);
    const std::vector<Tile> family = world.children(world.children(world.root_tile()).back());
    EXPECT_NO_THROW(world.load(family[2]));
    EXPECT_THAT([&] { world.load(family[3]); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("world.tbk: tile 2/3/3: ")));
}

TEST_F(WorldFile, VerifyingFindsAnyChangedByteAndAnyOtherLength) {
    made.levels = 2;
    made.cells = 1;
    const tbk::Bytes whole = made.bytes();
    for (std::size_t at = 0; at < whole.size(); at += 3) {
        tbk::Bytes bytes = whole;
        bytes[at] ^= std::byte{0x10};
        EXPECT_THROW(verify_world(open(bytes)), Error) << at;
    }
    for (const std::size_t size : {whole.size() / 2, whole.size() - 1, whole.size() + 1}) {
        tbk::Bytes bytes = whole;
        bytes.resize(size);
        EXPECT_THROW(verify_world(open(bytes)), Error) << size;
        EXPECT_THROW(read_tbk(path), Error) << size;
        EXPECT_THROW(decode_tbk(bytes), Error) << size;
    }
}

TEST_F(WorldFile, AnIndexThatLiesIsRefusedThoughItsChecksumsAreRight) {
    made.cells = 1;
    const tbk::Bytes whole = made.bytes();
    const std::uint64_t start = open(whole).levels()[0].bytes + tbk::index_entry_bytes;
    const std::vector<void (*)(tbk::IndexEntry&)> lies{
        [](tbk::IndexEntry& entry) { entry.tile.key.column = 0; },
        [](tbk::IndexEntry& entry) { entry.tile.key.level = 2; },
        [](tbk::IndexEntry& entry) { entry.tile.high[1] = entry.tile.low[1]; },
        [](tbk::IndexEntry& entry) { entry.tile.max_error = std::nan(""); },
        [](tbk::IndexEntry& entry) { entry.tile.child_count = 3; },
        [](tbk::IndexEntry& entry) { entry.tile.child_count = 5; },
        [](tbk::IndexEntry& entry) { entry.tile.bytes = ~0U; },
        [](tbk::IndexEntry& entry) { entry.first_child = 0; },
        [](tbk::IndexEntry& entry) { entry.first_child += 4; },
        [](tbk::IndexEntry& entry) { entry.first_child = ~0U; },
        [](tbk::IndexEntry& entry) { entry.offset = 0; },
        [](tbk::IndexEntry& entry) { entry.offset = ~0ULL; },
    };
    const auto told = [&](void (*lie)(tbk::IndexEntry&)) {
        tbk::ByteReader in{std::span(whole).subspan(start)};
        tbk::IndexEntry entry;
        tbk::transfer_index_entry(in, entry);
        lie(entry);
        tbk::Bytes bytes = whole;
        std::ranges::copy(tbk::stored_entry(entry), &bytes[start]);
        return bytes;
    };
    EXPECT_NO_THROW(verify_world(open(told([](tbk::IndexEntry&) {}))));
    for (std::size_t i = 0; i < lies.size(); ++i) EXPECT_THROW(verify_world(open(told(lies[i]))), Error) << i;
}

TEST_F(WorldFile, CutShortItStillShowsItsCoarseLevels) {
    tbk::Bytes bytes = made.bytes();
    const std::vector<WorldLevel> levels = open(bytes).levels();
    bytes.resize(tbk::end_of_levels(std::span(levels).first(2)));
    const World world = open(bytes);
    const Tile last = world.children(world.root_tile()).back();
    EXPECT_TRUE(world.load(last) == made.tile(last.key));
    EXPECT_THROW(world.children(last), Error);
}

TEST_F(WorldFile, ATileMustHaveTheRootsLayers) {
    const World world = open(made.bytes([](const TileKey& key, Terrain& tile) {
        tile.layers.resize(1 + key.level);
        return true;
    }));
    EXPECT_THROW(world.load(world.children(world.root_tile())[0]), Error);
}

}  // namespace
}  // namespace terrabake
