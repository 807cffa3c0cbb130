#include "viewer/xr/terrains.h"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <thread>
#include <tuple>

#include "support/scratch_folder.h"
#include "terrabake/error.h"

namespace terrabake::xr {
namespace {

/// Reading a file lasts for as long as the test likes, so a frame loop that waited for it would never let it end.
class TerrainsTest : public testing::Test {
protected:
    Terrains open() {
        const auto read = [this](const std::filesystem::path& file) {
            is_reading = true;
            wait_until([this] { return may_finish.exchange(false); });
            is_reading = false;
            if (file.stem() == "damaged") throw Error("damaged.tbk: it is damaged");
            return World(
                Terrain{.layers = {{file.stem().string() + std::to_string(std::filesystem::file_size(file))}}});
        };
        return {folder / "", {}, [this](std::string_view line) { log.emplace_back(line); }, read};
    }

    static void wait_until(const std::function<bool()>& condition) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
        while (!condition()) {
            ASSERT_LT(std::chrono::steady_clock::now(), deadline);
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

    static std::string shown(const Terrains& terrains) {
        return terrains.current() ? terrains.current()->root().layers[0].name : "";
    }

    /// What is shown in frames during the next read, and what after it.
    std::string during_and_after_a_read(Terrains& terrains) {
        wait_until([&] { return terrains.advance(), is_reading.load(); });
        for (int frame = 0; frame < 100; ++frame) terrains.advance();
        const std::string during = shown(terrains);
        const std::size_t lines = log.size();
        may_finish = true;
        wait_until([&] { return terrains.advance(), shown(terrains) != during || log.size() > lines; });
        return during + ">" + shown(terrains);
    }

    void put(const std::string& name, const std::string& content, int days_old = 0) {
        const std::filesystem::path file = folder.write(name + ".new", content);
        std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) - std::chrono::days(days_old));
        std::filesystem::rename(file, folder / name);
    }

    test::ScratchFolder folder;
    std::vector<std::string> log;
    std::atomic<bool> is_reading = false;
    std::atomic<bool> may_finish = false;
};

TEST_F(TerrainsTest, FramesGoOnAtTheStartOnAReloadAndOnASwitch) {
    put("a.tbk", "1", 2);
    put("B.tbk", "1");
    put("c.tbk", "1", 1);
    Terrains terrains = open();
    EXPECT_TRUE(terrains.is_loading());
    EXPECT_EQ(during_and_after_a_read(terrains), ">B1");
    put("B.tbk", "22");
    EXPECT_EQ(during_and_after_a_read(terrains), "B1>B2");
    EXPECT_FALSE(terrains.is_loading());

    terrains.step(1);
    EXPECT_EQ(std::tuple(terrains.name(), terrains.index(), terrains.count(), terrains.is_loading()),
              std::tuple("c", 2U, 3U, true));
    // Two quick presses read only the terrain that they end at.
    terrains.step(1);
    EXPECT_EQ(during_and_after_a_read(terrains), "B2>a1");
    terrains.step(-1);
    EXPECT_EQ(during_and_after_a_read(terrains), "a1>c1");
}

TEST_F(TerrainsTest, AChosenFileThatIsDamagedIsToldOfAndLeavesTheList) {
    put("a.tbk", "1");
    put("damaged.tbk", "1", 1);
    Terrains terrains = open();
    during_and_after_a_read(terrains);
    terrains.step(1);
    EXPECT_EQ(during_and_after_a_read(terrains), "a1>a1");
    EXPECT_EQ(log, std::vector<std::string>{"damaged.tbk: it is damaged"});
    EXPECT_EQ(std::tuple(terrains.name(), terrains.count(), terrains.is_loading()), std::tuple("a", 1U, false));
}

TEST_F(TerrainsTest, NothingToShowIsAnError) {
    EXPECT_THROW(open(), Error);
    put("damaged.tbk", "1");
    Terrains terrains = open();
    EXPECT_THROW(during_and_after_a_read(terrains), Error);
}

}  // namespace
}  // namespace terrabake::xr
