#include <gtest/gtest.h>

#include <chrono>
#include <glm/gtc/type_ptr.hpp>
#include <random>
#include <set>
#include <thread>

#include "viewer/camera/pose.h"
#include "world/view/tile_fades.h"
#include "world_view/scenes.h"

namespace terrabake::test {
namespace {

constexpr double frame_seconds = 1.0 / 60;

std::set<std::uint32_t> numbers_of(const TileStream& stream) {
    std::set<std::uint32_t> numbers;
    for (const ShownTile& tile : stream.tiles()) numbers.insert(tile.loaded->tile.number);
    return numbers;
}

double area_of(const TileStream& stream) {
    double area = 0;
    for (const ShownTile& tile : stream.tiles()) area += tile.loaded->terrain.size[0] * tile.loaded->terrain.size[2];
    return area;
}

/// Frames until there is nothing left to do.
void run_frames(
    TileStream& stream, const Outlook& outlook, const TileBudget& budget,
    const std::function<void()>& after_each = [] {}) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    do {
        ASSERT_LT(std::chrono::steady_clock::now(), deadline);
        stream.update(outlook, budget, frame_seconds);
        after_each();
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    } while (!stream.is_settled());
}

class TileStreamTest : public testing::Test {
protected:
    WorldFolder folder;
    World world = folder.open();
};

TEST_F(TileStreamTest, TheFirstFrameShowsTheRootAndNeedsNoOtherTile) {
    const std::uint64_t root_bytes = world.bytes_read();
    TileStream stream(world, {.towards_sun = direction_to(200, 20)}, 1);
    EXPECT_LT(world.bytes_read() - root_bytes, 1000U);
    stream.update(from_the_corner(), no_limit, 0);
    EXPECT_EQ(numbers_of(stream), std::set{0U});
    EXPECT_FALSE(stream.is_settled());
}

TEST_F(TileStreamTest, EveryTileInViewIsFineEnoughAndNoneIsFinerThanItNeedBe) {
    std::mt19937 random(5);
    const auto any = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
    TileStream stream(world, {}, 2);
    std::set<std::size_t> counts;
    for (int trial = 0; trial < 30; ++trial) {
        const Outlook outlook{{looking({any(), 0.7 + any() / 2, any()}, {any() / 2, 0.1, any() / 2})},
                              100 * (1 + trial)};
        stream.settle(outlook, no_limit);
        const auto pixels = [&](const Tile& tile) {
            const glm::dvec3 eye = outlook.views[0].eye();
            const glm::dvec3 nearest =
                glm::clamp(eye, glm::make_vec3(tile.low.data()), glm::make_vec3(tile.high.data()));
            return tile.max_error * outlook.focal_pixels() / glm::distance(eye, nearest);
        };
        for (const ShownTile& shown : stream.tiles()) {
            const Tile& tile = shown.loaded->tile;
            if (shown.is_in_view && tile.child_count > 0) {
                EXPECT_LE(pixels(tile), allowed_error_pixels);
            }
            for (Tile above = world.root_tile(); above.key.level < tile.key.level;) {
                EXPECT_GT(pixels(above), allowed_error_pixels);
                const std::uint32_t up = tile.key.level - above.key.level - 1;
                const std::vector<Tile> children = world.children(above);
                above = *std::ranges::find(
                    children, TileKey{above.key.level + 1, tile.key.column >> up, tile.key.row >> up}, &Tile::key);
            }
        }
        EXPECT_NEAR(area_of(stream), 1, 1e-9);
        counts.insert(stream.tiles().size());
    }
    EXPECT_GT(counts.size(), 3U);
}

TEST(TileChoice, CoarseMapsSplitATileThatHasNoError) {
    const auto is_split = [](double texel_size) {
        TileNode root{.tile = {.low = {-1, 0, -1}, .high = {1, 0, 1}, .texel_size = texel_size}};
        root.children.resize(4);
        const Outlook outlook{{looking({0, 10, 0.001}, {0, 0, 0})}, 1000};
        judge_tiles(root, outlook);
        return !choose_tiles(root, no_limit, 1, false).empty();
    };
    const double pixel = 10 / Outlook{{looking({0, 1, 1}, {0, 0, 0})}, 1000}.focal_pixels();
    EXPECT_FALSE(is_split(0.99 * allowed_texel_pixels * pixel));
    EXPECT_TRUE(is_split(1.01 * allowed_texel_pixels * pixel));
}

TEST_F(TileStreamTest, WhatEitherEyeSeesIsInViewForBoth) {
    const View middle = looking({0, 0.3, 0.01}, {0, 0, 0});
    const Outlook left{{viewer::shift_sideways(middle, -0.2F)}}, right{{viewer::shift_sideways(middle, 0.2F)}};
    TileStream stream(world, {}, 1);
    stream.settle({{left.views[0], right.views[0]}}, no_limit);
    int seen_by_one = 0;
    for (const ShownTile& tile : stream.tiles()) {
        const bool by_left = Frustum(left.views[0]).may_hold(tile.loaded->low, tile.loaded->high);
        const bool by_right = Frustum(right.views[0]).may_hold(tile.loaded->low, tile.loaded->high);
        EXPECT_EQ(tile.is_in_view, by_left || by_right);
        seen_by_one += by_left != by_right ? 1 : 0;
    }
    EXPECT_GT(seen_by_one, 0);
}

TEST_F(TileStreamTest, AStillDependsOnNoThreadAndGrowsWithItsBudget) {
    std::size_t last = 0;
    for (const std::size_t triangles : {300, 1500, 4000}) {
        TileStream one(world, {}, 1), many(world, {}, 4);
        for (TileStream* stream : {&one, &many}) stream->settle(from_the_corner(5000), {triangles, no_limit.bytes});
        EXPECT_EQ(numbers_of(one), numbers_of(many));
        EXPECT_LE(triangles_in_view(one), triangles);
        EXPECT_GT(triangles_in_view(one), std::exchange(last, triangles_in_view(one)));
    }
}

TEST_F(TileStreamTest, NoFrameOfAFlightPassesABudgetOrLeavesAHole) {
    TileStream whole(world, {}, 2);
    whole.settle({{looking({0, 3, 0.01}, {0, 0, 0})}, 1'000'000}, no_limit);
    ASSERT_EQ(whole.tiles().size(), 64U);
    const TileBudget budget{2500, whole.bytes() / 3};

    TileStream stream(world, {}, 2);
    std::set<std::uint32_t> ever_shown;
    const auto check = [&] {
        ASSERT_LE(triangles_in_view(stream), budget.triangles);
        // A tile's size is a guess until it has been loaded.
        ASSERT_LE(stream.bytes(), budget.bytes * 11 / 10);
        ASSERT_NEAR(area_of(stream), 1, 1e-9);
        ever_shown.merge(numbers_of(stream));
    };
    for (int stop = 0; stop < 8; ++stop) {
        const glm::dvec3 eye(0.4 * std::sin(stop * 2.4), 0.2, 0.4 * std::cos(stop * 2.4));
        for (int frame = 0; frame < 12; ++frame) {
            stream.update({{looking(eye, {std::sin(frame), 0, std::cos(frame)})}, 4000}, budget, frame_seconds);
            check();
        }
        run_frames(stream, {{looking(eye, {0, 0, 0})}, 4000}, budget, check);
    }
    EXPECT_GT(ever_shown.size(), 40U) << "it can show these only by evicting others";
}

TEST_F(TileStreamTest, TheGroundNeverJumpsAsLevelsComeAndGo) {
    TileStream stream(world, {}, 1);
    const TestWorld shape{.levels = 4};
    const double x = -0.3203125, z = -0.3046875;
    const auto height = [&] { return stream.height_at(x, z, HUGE_VAL).value(); };
    const double first = height();
    const double error = std::abs(first - shape.height_at(x, z));
    double last = first;
    const auto check = [&] {
        // An eased fade is at most one and a half times as quick as an even one.
        EXPECT_LE(std::abs(height() - last), 1.6 * error * frame_seconds / tile_fade_seconds + 1e-9);
        last = height();
        for (const ShownTile& tile : stream.tiles()) EXPECT_EQ(tile.fade < 1, tile.fades_from != nullptr);
    };
    run_frames(stream, from_the_corner(20'000), no_limit, check);
    EXPECT_LT(std::abs(height() - shape.height_at(x, z)), error / 20);

    // From here the root is good enough, but not so good that its children may go at once.
    const double away = world.root_tile().max_error * from_the_corner().focal_pixels() / allowed_error_pixels / 0.7;
    TileStream receding(world, {}, 1);
    receding.settle({{looking({0, away / 2 + 0.2, 0.01}, {0, 0, 0})}}, no_limit);
    ASSERT_EQ(receding.tiles().size(), 4U);
    int frames = 0;
    run_frames(receding, {{looking({0, away + 0.2, 0.01}, {0, 0, 0})}}, no_limit, [&] { ++frames; });
    EXPECT_EQ(receding.tiles().size(), 1U);
    EXPECT_NEAR(frames, tile_fade_seconds / frame_seconds, 2);
}

TEST_F(TileStreamTest, ATileStartsItsFadeOnItsParentsSurface) {
    TileLoader loader(world, {});
    const LoadedTile& root = *loader.root();
    const std::shared_ptr<LoadedTile> tile = loader.load(root.children[2], root);
    const Geometry& geometry = tile->terrain.geometry;
    ASSERT_EQ(tile->morphs.size(), geometry.vertices.size());
    for (std::size_t i = 0; i < geometry.chunks[0].vertex_count; ++i) {
        const glm::dvec3 at = to_metres(geometry.lattice, geometry.vertices[i].position) + tile->origin();
        EXPECT_NEAR(at.y + tile->morphs[i].rise, root.ground->height_at(at.x * 0.999999, at.z * 0.999999).value(),
                    1e-6);
    }
}

TEST_F(TileStreamTest, ADamagedTileLeavesItsParentShowingAndIsToldOfOnce) {
    TileStream stream(folder.open(damaged_at({3, 1, 1})), {.towards_sun = direction_to(200, 20)}, 2);
    run_frames(stream, from_the_corner(20'000), no_limit);
    const auto shows = [&](const TileKey& key) {
        return std::ranges::any_of(stream.tiles(), [&](const ShownTile& tile) { return tile.loaded->tile.key == key; });
    };
    EXPECT_TRUE(shows({2, 0, 0}));
    EXPECT_TRUE(shows({3, 2, 1}));
    EXPECT_NEAR(area_of(stream), 1, 1e-9);
    const std::vector<std::string> problems = stream.take_problems();
    ASSERT_EQ(problems.size(), 1U);
    EXPECT_NE(problems[0].find("tile 3/1/1"), std::string::npos) << problems[0];
    stream.settle(from_the_corner(20'000), no_limit);
    EXPECT_TRUE(stream.take_problems().empty());
}

TEST_F(TileStreamTest, TilesArePreparedOffTheDrawingThreadAndItsFailuresComeBack) {
    const auto prepare = [drawing = std::this_thread::get_id()](const LoadedTile& root, const LoadedTile& tile) {
        EXPECT_EQ(&root == &tile, std::this_thread::get_id() == drawing);
        if (tile.tile.key.level == 2) throw Error("the device is gone");
        return std::make_shared<int>();
    };
    TileStream stream(world, {.prepare = prepare}, 1);
    EXPECT_THROW(stream.settle(from_the_corner(20'000), no_limit), Error);
}

TEST_F(TileStreamTest, WalkingAndPointingUseTheTilesThatShow) {
    TileStream stream(world, {.rays = true}, 1);
    const TestWorld shape{.levels = 4};
    const double x = -0.40625, z = -0.421875;
    ASSERT_GT(std::abs(stream.height_at(x, z, HUGE_VAL).value() - shape.height_at(x, z)), 5e-4);
    // The eye looks at the sky, and still needs what is under it.
    stream.settle({{looking({x, shape.height_at(x, z) + 0.002, z}, {x, 5, z + 1})}}, no_limit);
    EXPECT_NEAR(stream.height_at(x, z, HUGE_VAL).value(), shape.height_at(x, z), 2e-5);
    EXPECT_NEAR(stream.point_along({x, 1, z}, {0, -1, 0}).value().y, shape.height_at(x, z), 2e-5);
    EXPECT_FALSE(stream.height_at(x, z, 0));
    EXPECT_FALSE(stream.height_at(0.6, 0, HUGE_VAL));
}

}  // namespace
}  // namespace terrabake::test
