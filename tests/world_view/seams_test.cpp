#include <gtest/gtest.h>

#include "viewer/camera/navigator.h"
#include "world/view/skirts.h"
#include "world_view/scenes.h"
#include "write/preview/preview.h"

namespace terrabake::test {
namespace {

int worst_difference(const Image& a, const Image& b) {
    int worst = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        for (int c = 0; c < 3; ++c) worst = std::max(worst, std::abs(a.pixels[i][c] - b.pixels[i][c]));
    }
    return worst;
}

TEST(Skirts, HangFromInnerBordersOnlyAndFaceOutwards) {
    const TestWorld world;
    const Terrain root = world.tile({});
    const Ground ground(root.geometry);
    for (const auto& [key, sides] : {std::pair(TileKey{}, 0), {{2, 0, 0}, 2}, {{2, 3, 1}, 3}, {{2, 1, 2}, 4}}) {
        Terrain tile = world.tile(key);
        const std::size_t chunks = tile.geometry.chunks.size();
        add_skirts(tile, ground, 0.01);
        EXPECT_EQ(triangle_count(tile.geometry), 2U * world.cells * (world.cells + sides));
        EXPECT_EQ(tile.vertex_weights.size(), tile.geometry.vertices.size());
        double area = 0;
        for (const Chunk& chunk : std::span(tile.geometry.chunks).subspan(chunks)) {
            for_each_triangle(tile.geometry, chunk, [&](const Triangle& face) {
                const auto [a, b, c] = corners_in_metres(tile.geometry, face);
                const glm::dvec3 across = glm::cross(b - a, c - a);
                const glm::dvec3 middle = (a + b + c) / 3.0;
                area += glm::length(across) / 2;
                EXPECT_GT(across.x * middle.x + across.z * middle.z, 0);
                EXPECT_LT(std::abs(middle.x + tile.tile.centre[0]), 0.499);
                EXPECT_LT(std::abs(middle.z + tile.tile.centre[1]), 0.499);
            });
        }
        EXPECT_NEAR(area, sides * 0.25 * 0.01, 1e-4);
    }
}

TEST(Skirts, AnOutlineThatFallsOnATilesBorderHasNone) {
    const TestWorld world;
    Terrain west_half = world.tile({});
    west_half.geometry.lattice.step[0] /= 2;
    Terrain tile = world.tile({1, 0, 0});
    EXPECT_EQ(inner_edges(tile.geometry, rims_of_tile(tile, Ground(west_half.geometry))).size(), 8U);
}

TEST(Skirts, AreAsDeepAsEveryGapAndAbsentWithinOneLevel) {
    WorldFolder folder;
    TileStream stream(folder.open(), {}, 1);
    stream.settle(from_the_corner(), no_limit);
    double widest = 0;
    for (const ShownTile& a : stream.tiles()) {
        const Geometry& geometry = a.loaded->terrain.geometry;
        for (std::size_t i = a.loaded->first_skirt_vertex(); i < geometry.vertices.size() && a.is_in_view; ++i) {
            const glm::dvec3 top = to_metres(geometry.lattice, geometry.vertices[i].position) + a.loaded->origin();
            for (const ShownTile& b : stream.tiles()) {
                const glm::dvec3 at = (top - b.loaded->origin()) * (1 - 1e-9);
                const double gap = top.y - b.loaded->ground->height_at(at.x, at.z).value_or(top.y);
                if (!b.is_in_view) continue;
                EXPECT_LE(gap, a.skirt_depth + 1e-9);
                EXPECT_LE(-gap, b.skirt_depth + 1e-9);
                widest = std::max(widest, gap);
            }
        }
    }
    EXPECT_GT(widest, 1e-4);
    stream.settle({{looking({0, 3, 0.01}, {0, 0, 0})}, 1'000'000}, no_limit);
    for (const ShownTile& tile : stream.tiles()) EXPECT_EQ(tile.skirt_depth, 0);
}

TEST(TileShadows, AgreeAlongBordersAndFallFromFarAway) {
    WorldFolder folder;
    TileStream stream(folder.open(), {.towards_sun = direction_to(250, 4)}, 2);
    stream.settle({{looking({0, 3, 0.01}, {0, 0, 0})}, 1'000'000}, no_limit);
    const Image& whole = stream.root().shadow.picture;
    int shaded = 0;
    double difference = 0;
    for (const ShownTile& a : stream.tiles()) {
        const Image& picture = a.loaded->shadow.picture;
        const glm::ivec2 texel = (a.loaded->shadow.centre + 0.5) * static_cast<double>(whole.width);
        const int light = picture.at(picture.width / 2, picture.height / 2)[0];
        difference += std::abs(light - whole.at(texel.x, texel.y)[0]);
        shaded += light < 100 ? 1 : 0;
        for (const ShownTile& b : stream.tiles()) {
            const TileKey& key = a.loaded->tile.key;
            const bool is_east = b.loaded->tile.key == TileKey{3, key.column + 1, key.row};
            if (!is_east && b.loaded->tile.key != TileKey{3, key.column, key.row + 1}) continue;
            const Image& other = b.loaded->shadow.picture;
            for (int i = 0, last = picture.width - 1; i <= last; ++i) {
                ASSERT_NEAR((is_east ? picture.at(last, i) : picture.at(i, last))[0],
                            (is_east ? other.at(0, i) : other.at(i, 0))[0], 1);
            }
        }
    }
    EXPECT_GT(shaded, 10);
    EXPECT_LT(difference / 64, 25);
}

TEST(WorldPreview, ShowsNoCrackNorAnySkirtBetweenLevels) {
    WorldFolder folder;
    const World world = folder.open(TestWorld{.levels = 4, .cells = 2}.bytes());
    // From above the ground fills the picture. Its normals all point up, and the backdrop and any wall would not.
    const Image picture = render_preview(
        world, {.width = 96, .height = 64, .mode = ViewMode::normals, .plinth = false, .max_triangles = 420},
        looking({-0.25, 0.45, -0.3}, {-0.1, 0.1, -0.1}));
    int least = 255;
    for (int y = 20; y < 64; ++y) {
        for (int x = 20; x < 76; ++x) least = std::min<int>(least, picture.at(x, y)[1]);
    }
    EXPECT_GT(least, 240);
}

TEST(WorldPreview, ItsTilesLookAsTheSameGroundDoesInOnePiece) {
    WorldFolder folder;
    const Terrain whole = TestWorld{.levels = 1, .cells = 64}.tile({});
    for (const ViewMode mode : {ViewMode::shaded, ViewMode::hillshade, ViewMode::colour, ViewMode::weights}) {
        const ViewOptions options{.width = 60, .height = 40, .mode = mode, .sun_elevation = 60};
        const View view = frame_view(whole, options);
        // So great an error makes it choose the finest level.
        const World world =
            folder.open(TestWorld{.levels = 3, .cells = 16}.bytes([](const TileKey& key, Terrain& tile) {
                tile.max_error = key.level < 2 ? 1 : 0;
                return true;
            }));
        EXPECT_LE(worst_difference(render_preview(world, options, view), render_preview(whole, options, view)), 12);
    }
}

TEST(WorldPreview, ReportsADamagedTile) {
    WorldFolder folder;
    std::vector<std::string> problems;
    render_preview(folder.open(damaged_at({1, 0, 0})), {.width = 8, .height = 400}, from_the_corner().views[0],
                   &problems);
    ASSERT_EQ(problems.size(), 1U);
    EXPECT_NE(problems[0].find("tile 1/0/0"), std::string::npos);
}

TEST(Walking, StepsOfAMillimetreStayEven100KilometresOut) {
    WorldFolder folder;
    const World world = folder.open(TestWorld{.side = 220'000}.bytes());
    viewer::Navigator navigator(world.root(), {.azimuth = 270, .target = glm::vec3(100'000, 0, 100'000)}, 1.7F,
                                viewer::finest_heights(world));
    navigator.toggle_walking();
    const glm::dvec3 start = navigator.pose().position;
    EXPECT_NEAR(start.y, Queries(world).height(start.x, start.z).value() + 1.7, 1e-3);
    for (int step = 1; step <= 20; ++step) {
        navigator.steer({.stride = {.forward = 1}}, 0.001F / (1.7F * viewer::WalkCamera::eye_heights_a_second));
        EXPECT_NEAR((navigator.view(1).view * glm::dvec4(start.x, navigator.pose().position.y, start.z, 1)).z,
                    0.001 * step * std::cos(glm::radians(navigator.pose().pitch)), 1e-6);
    }
}

}  // namespace
}  // namespace terrabake::test
