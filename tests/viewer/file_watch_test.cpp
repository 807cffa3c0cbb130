#include "viewer/file_watch.h"

#include <gtest/gtest.h>

#include "support/scratch_folder.h"

namespace terrabake::viewer {
namespace {

int changes_in_three_looks(FileWatch& watch) {
    return watch.changed() + watch.changed() + watch.changed();
}

TEST(FileWatch, ReportsEachChangeOnce) {
    const test::ScratchFolder folder;
    FileWatch watch(folder.write("hill.tbk", "first"));
    EXPECT_EQ(changes_in_three_looks(watch), 0);
    std::filesystem::rename(folder.write("new.tbk", "second"), watch.path());
    EXPECT_EQ(changes_in_three_looks(watch), 1);
    std::filesystem::remove(watch.path());
    EXPECT_EQ(changes_in_three_looks(watch), 1);
    folder.write("hill.tbk", "third");
    EXPECT_EQ(changes_in_three_looks(watch), 1);
}

TEST(FileWatch, SeesAChangeOfTheSameSizeAndTime) {
    const test::ScratchFolder folder;
    FileWatch watch(folder.write("hill.tbk", "aaaa"));
    const auto written = std::filesystem::last_write_time(watch.path());
    std::filesystem::last_write_time(folder.write("hill.tbk", "bbbb"), written);
    EXPECT_EQ(changes_in_three_looks(watch), 1);
}

TEST(FileWatch, WaitsWhileTheFileGrows) {
    const test::ScratchFolder folder;
    FileWatch watch(folder / "hill.tbk");
    for (std::size_t size = 1; size < 5; ++size) {
        folder.write("hill.tbk", std::string(size, 'x'));
        EXPECT_FALSE(watch.changed());
    }
    EXPECT_TRUE(watch.changed());
}

}  // namespace
}  // namespace terrabake::viewer
