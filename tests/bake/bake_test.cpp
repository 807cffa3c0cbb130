#include <gtest/gtest.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>

#include "bake/batch/record.h"
#include "bake/batch/schedule.h"
#include "bake/depfile.h"
#include "bake/options.h"
#include "bake/output_files.h"
#include "bake/output_folder.h"
#include "bake/recipe.h"
#include "bake/threads.h"
#include "support/scratch_folder.h"
#include "terrabake/bake.h"
#include "terrabake/tbk.h"

namespace terrabake {
namespace {

Recipe recipe_with(const std::string& name, const std::string& text) {
    SettingsTable table;
    table.settings[name].text = text;
    return make_recipe(table);
}

TEST(Options, ASizeSharesOrMixesItsUnits) {
    for (const char* text : {"100x60cm", "1mX600mm", "100 x 60 cm"}) {
        const SizeOption size = recipe_with("size", text).shape.size;
        EXPECT_EQ(size.kind, SizeOption::Kind::width_by_depth);
        EXPECT_EQ(std::pair(size.width, size.depth), std::pair(1.0, 0.6)) << text;
    }
}

TEST(Options, ARawLayoutHasShapeTypeAndByteOrder) {
    const RawLayout raw = recipe_with("raw", "640x480:i16be").read.raw.value_or(RawLayout{});
    EXPECT_EQ(std::tuple(raw.columns, raw.rows, raw.type, raw.big_endian),
              std::tuple(640, 480, RawLayout::Type::i16, true));
}

TEST(Options, ChoicesMeanTheEnumeratorsOfTheirNames) {
    EXPECT_EQ(recipe_with("mesh", "grid").mesh, MeshKind::grid);
    EXPECT_EQ(recipe_with("effort", "best").effort, Effort::best);
    EXPECT_EQ(recipe_with("channel", "luma").read.channel, Channel::luma);
    EXPECT_EQ(recipe_with("encoding", "Terrarium").read.encoding, Encoding::terrarium);
    EXPECT_EQ(recipe_with("encoding", "terrain-rgb").read.encoding, Encoding::terrain_rgb);
    EXPECT_EQ(recipe_with("up", "z").read.up, UpAxis::z);
    EXPECT_EQ(recipe_with("voids", "floor").shape.voids, Voids::floor);
}

TEST(Options, AScaleIsReadAsMapsPrintIt) {
    for (const char* text : {"1:25000", "1:25,000", "1 : 25 000", "1/25k", "25000", "2:50'000"}) {
        EXPECT_EQ(recipe_with("scale", text).shape.scale, 25000) << text;
    }
    for (const char* text : {"1:25.000", "1:2,5", "1:", "1:2:3", "0:5", "1:-5"}) {
        EXPECT_THROW(recipe_with("scale", text), Error) << text;
    }
}

TEST(Options, AnOptionHidesItsInheritedAlternatives) {
    const SettingsTable defaults{
        .settings = {{"size", {"2m"}}, {"around", {"1,2"}}, {"radius", {"1km"}}, {"seed", {"5"}}}};
    SettingsTable table{.settings = {{"scale", {"1:100"}}, {"window", {"0,0,4,4"}}}};
    inherit_settings(table, defaults);
    const Recipe recipe = make_recipe(table);
    EXPECT_EQ(std::tuple(recipe.shape.size.width, recipe.region.radius, recipe.dress.seed),
              std::tuple(SizeOption{}.width, std::optional<double>(), 5U));
}

TEST(Library, SaveRefusesABrokenTerrainInEveryFormat) {
    const test::ScratchFolder folder;
    const std::filesystem::path source = folder.write("hill.pgm", "P2 3 3 9  0 1 0  1 9 2  0 3 0\n");
    const Terrain sound = bake(source, {{"materials", "plain"}, {"maps", "off"}, {"grass", "3"}});
    Terrain far_index = sound;
    far_index.geometry.strips.front() = 60000;
    Terrain long_chunk = sound;
    long_chunk.geometry.chunks.front().index_count += 1000;
    for (const char* name : {"t.tbk", "t.glb", "t.obj", "t.stl", "t.csv", "t.png"}) {
        for (const Terrain& broken : {far_index, long_chunk, Terrain{}}) {
            EXPECT_THROW(save(broken, folder / name), Error) << name;
        }
        EXPECT_FALSE(exists(folder / name));
    }
    TbkSummary summary;
    save(sound, folder / "t.tbk", {{"format", "1"}});
    read_tbk(folder / "t.tbk", &summary);
    EXPECT_EQ(summary.format_version, 1U);
}

TEST(Library, TakesSeveralInputsAndRepeatedOptions) {
    const test::ScratchFolder folder;
    const auto tile = [&](const char* name, int west) {
        return folder.write(name, "ncols 3\nnrows 3\nxllcorner " + std::to_string(west) +
                                      "\nyllcorner 0\ncellsize 1000\n5 6 7\n6 90 8\n7 8 9\n");
    };
    const auto route = [&](const char* name, const std::string& points) {
        return folder.write(name, R"({"type": "LineString", "coordinates": )" + points + "}").string();
    };
    BakeOptions options{{"materials", "plain"}, {"maps", "off"}, {"grass", "off"}};
    options["overlay"] = route("a.geojson", "[[900, 900], [5000, 900]]");
    const Terrain one = bake_mosaic({tile("west.asc", 0), tile("east.asc", 3000)}, options);
    options["overlay"] += "\n" + route("b.geojson", "[[900, 2000], [5000, 2000]]");
    const Terrain two = bake_mosaic({folder / "west.asc", folder / "east.asc"}, options);
    EXPECT_EQ(one.grid, (std::array<std::uint32_t, 2>{6, 3}));
    EXPECT_GT(two.markings.indices.size(), one.markings.indices.size());
}

TEST(Options, EveryOptionRefusesAnEmptyValue) {
    for (const Option& option : recipe_options()) {
        if (option.name == "legend") continue;  // A legend needs no title.
        EXPECT_THROW(recipe_with(std::string(option.name), ""), Error) << option.name;
    }
    EXPECT_THROW(recipe_with("sise", "1m"), Error);
}

TEST(OutputFiles, AFailureToPlaceOneTakesBackTheOthers) {
    const test::ScratchFolder folder;
    const std::vector<std::filesystem::path> paths{folder.write("earlier", "old"), folder / "fresh",
                                                   folder / "blocked"};
    OutputFiles files(paths, {});
    for (const std::filesystem::path& path : paths) files.write(path, "new");
    create_directory(folder / "blocked");

    EXPECT_THROW(files.publish(), Error);
    EXPECT_EQ(folder.read("earlier"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST(OutputFiles, RunsThatPublishOneFolderAtOnceAllSucceed) {
    static constexpr FolderKind kind{"set", [](const std::filesystem::path& folder) {
                                         return exists(folder / "a") ? std::set<std::string>{"a"}
                                                                     : std::set<std::string>{};
                                     }};
    const test::ScratchFolder folder;
    const auto publish_often = [&] {
        for (int round = 0; round < 300; ++round) {
            OutputFiles files({}, {});
            files.add_folder(folder / "set", kind);
            files.folder(folder / "set").write("a", "new");
            files.publish();
        }
    };
    std::array<std::future<void>, 3> runs;
    for (auto& run : runs) run = std::async(std::launch::async, publish_often);
    for (auto& run : runs) run.get();

    EXPECT_EQ(folder.read("set/a"), "new");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Depfile, RefusesANameThatMakeWouldRunOrMisread) {
    for (const char* name : {"a;b.png", "a\nb.png", "a=b.png"}) EXPECT_THROW(depfile_text({"t.tbk"}, {name}), Error);
}

TEST(Record, AnotherVersionOrALostCompanionIsAChange) {
    CacheKey before;
    before.version = "1.0.0";
    before.files = {{"dem.asc", "11"}, {"dem.prj", "22"}};
    CacheKey now = before;
    EXPECT_EQ(describe_change(before, now), "");
    now.files.pop_back();
    EXPECT_EQ(describe_change(before, now), "dem.prj is gone");
    now.build = "0123";
    EXPECT_EQ(describe_change(before, now), "another build of this version baked it");
    now.version = "1.0.1";
    EXPECT_EQ(describe_change(before, now), "version 1.0.0 baked it");
}

TEST(Threads, WorkBesideAnErrorRunsToItsEnd) {
    std::atomic<int> done = 0;
    const auto count = [&] { tbb::parallel_for(0, 5000, [&](int) { ++done; }); };
    const auto fail = [] { throw Error("no"); };
    with_threads(3, [&] {
        EXPECT_THROW(run_beside(count, fail), Error);
        EXPECT_THROW(run_beside(fail, count), Error);
    });
    EXPECT_EQ(done, 10000);
}

TEST(Schedule, FillsTheBudgetAndNeverPassesIt) {
    constexpr std::uint64_t budget = 100;
    const std::vector<std::uint64_t> needs{30, 250, 30, 60, 60, 30, 10, 10, 10, 10};
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<std::size_t> started;
    std::uint64_t in_use = 0;
    int running = 0;
    int most_running = 0;
    with_threads(3, [&] {
        run_within_budget(needs, budget, [&](std::size_t i) {
            std::unique_lock lock(mutex);
            started.push_back(i);
            in_use += needs[i];
            most_running = std::max(most_running, ++running);
            EXPECT_TRUE(in_use <= budget || running == 1);
            changed.notify_all();
            // The first that fit together wait for each other. Later ones linger, so that an intruder would be seen.
            if (needs[i] <= budget) changed.wait_for(lock, std::chrono::seconds(20), [&] { return most_running >= 3; });
            changed.wait_for(lock, std::chrono::milliseconds(5), [] { return false; });
            in_use -= needs[i];
            --running;
        });
    });
    EXPECT_EQ(most_running, 3);
    EXPECT_EQ(started.front(), 1U);
    std::ranges::sort(started);
    EXPECT_EQ(started, (std::vector<std::size_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

}  // namespace
}  // namespace terrabake
