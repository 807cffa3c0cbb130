#include "viewer/terrain_watch.h"

#include <gtest/gtest.h>

#include <chrono>

#include "support/scratch_folder.h"
#include "tbk/writer.h"

namespace terrabake::viewer {
namespace {

/// A file of one triangle, which the tests know by the name of its layer.
std::string file_called(const std::string& name) {
    Terrain terrain;
    terrain.mesh_kind = MeshKind::keep;
    terrain.size = {1, 0, 1};
    terrain.height_step = 1;
    terrain.geometry.vertices = {{{0, 0, 0}}, {{0, 0, 1}}, {{1, 0, 0}}};
    terrain.geometry.strips = {0, 1, 2};
    terrain.geometry.chunks = {{0, 3, 0, 3, 1, false, {{0, 0, 0}, {1, 0, 1}}}};
    terrain.layers = {{name}};
    terrain.vertex_weights.assign(3, {255, 0, 0, 0});
    const std::vector<std::byte> bytes = encode_tbk(terrain);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

class TerrainWatchTest : public testing::Test {
protected:
    void put(const std::string& file, const std::string& content, int days_old = 0) {
        std::filesystem::last_write_time(folder.write("local/" + file, content), today - std::chrono::days(days_old));
    }

    /// The terrains that two polls bring, or "" for none. A changed file has to stand still from one to the next.
    std::string poll() {
        std::string names;
        for (int look = 0; look < 2; ++look) {
            const TerrainNews news = watch.poll();
            problems.insert(problems.end(), news.problems.begin(), news.problems.end());
            if (news.world) names += news.world->root().layers.at(0).name;
        }
        return names;
    }

    const std::filesystem::file_time_type today = std::filesystem::file_time_type::clock::now();
    test::ScratchFolder folder;
    TerrainWatch watch{folder.write("local/notes.txt", "no terrain").parent_path(),
                       folder.write("sample.tbk", file_called("sample"))};
    std::vector<std::string> problems;
};

TEST_F(TerrainWatchTest, ShowsTheSampleUntilATerrainArrivesAndAfterItGoes) {
    EXPECT_EQ(poll(), "sample");
    EXPECT_EQ(poll(), "");
    put("hill.tbk", file_called("hill"));
    EXPECT_EQ(poll(), "hill");
    EXPECT_EQ(poll(), "");
    std::filesystem::remove(folder / "local/hill.tbk");
    EXPECT_EQ(poll(), "sample");
    EXPECT_TRUE(problems.empty());
}

TEST_F(TerrainWatchTest, StartsWithTheNewestThatIsWhole) {
    put("a.tbk", file_called("old"), 3);
    put("b.TBK", file_called("new"), 2);
    put("c.tbk", file_called("older"), 4);
    put("d.tbk", file_called("cut").substr(0, 50), 1);
    EXPECT_EQ(poll(), "new");
    ASSERT_EQ(problems.size(), 1U);
    EXPECT_NE(problems[0].find("d.tbk"), std::string::npos);
}

TEST_F(TerrainWatchTest, AnArrivalWinsWhateverItsDate) {
    put("a.tbk", file_called("first"));
    EXPECT_EQ(poll(), "first");
    put("b.tbk", file_called("copied"), 100);
    EXPECT_EQ(poll(), "copied");
    EXPECT_EQ(poll(), "");
}

TEST_F(TerrainWatchTest, SwitchesOnlyAtTheLastByteEvenOverTheShownFile) {
    put("older.tbk", file_called("older"), 2);
    put("hill.tbk", file_called("first"), 1);
    EXPECT_EQ(poll(), "first");
    const std::string whole = file_called("second");
    for (std::size_t length = 0; length < whole.size(); ++length) {
        put("hill.tbk", whole.substr(0, length));
        ASSERT_EQ(poll(), "") << length;
    }
    put("hill.tbk", whole);
    EXPECT_EQ(poll(), "second");
}

TEST_F(TerrainWatchTest, NoticesAFileFilledInWithNoChangeOfSizeOrDateAndComplainsOnce) {
    const std::string whole = file_called("filled");
    put("hill.tbk", std::string(whole.size(), '\0'));
    EXPECT_EQ(poll(), "sample");
    std::string shown;
    for (int i = 0; i < 20; ++i) shown += poll();
    put("hill.tbk", whole);
    for (int i = 0; i < 20; ++i) shown += poll();
    EXPECT_EQ(shown, "filled");
    EXPECT_EQ(problems.size(), 1U);
}

TEST_F(TerrainWatchTest, AChoiceStandsUntilAnotherTerrainArrives) {
    put("a.tbk", file_called("a"), 1);
    put("b.tbk", file_called("b"));
    EXPECT_EQ(poll(), "b");
    watch.choose(folder / "sample.tbk");
    EXPECT_EQ(poll(), "sample");
    watch.choose(folder / "local/a.tbk");
    EXPECT_EQ(poll(), "a");
    EXPECT_EQ(poll(), "");
    put("b.tbk", file_called("b again"), 5);
    EXPECT_EQ(poll(), "b again");
}

TEST_F(TerrainWatchTest, FollowsOneFileAlone) {
    watch = TerrainWatch(folder / "local/hill.tbk");
    EXPECT_EQ(poll(), "");
    EXPECT_EQ(problems.size(), 1U);
    put("hill.tbk", file_called("hill"), 1);
    put("other.tbk", file_called("other"));
    EXPECT_EQ(poll(), "hill");
    EXPECT_EQ(poll(), "");
}

}  // namespace
}  // namespace terrabake::viewer
