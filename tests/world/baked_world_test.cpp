// Whole worlds, judged from the file against the samples that went in.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/geometry.h"
#include "core/ground.h"
#include "core/random.h"
#include "support/scratch_folder.h"
#include "terrabake/bake.h"
#include "terrabake/world.h"

namespace terrabake {
namespace {

/// A cell is a metre, and a sample's value is its height.
struct Land {
    int columns = 0;
    int rows = 0;
    double roughness = 0.3;
    bool has_voids = false;

    float height(int column, int row) const {
        const double noise = static_cast<double>(hash_of(std::uint64_t{1} * row * columns + column) % 1024) / 1024;
        return static_cast<float>(50 + 30 * std::sin(column / 90.0) * std::cos(row / 70.0) +
                                  4 * std::sin(column / 11.0 + row / 17.0) + roughness * noise);
    }

    /// A lake of them on a border between tiles, and a slanting shore that takes whole tiles.
    bool is_void(int column, int row) const {
        return has_voids && (std::hypot(column - 256, row - 130) < 40 || (column > 3 * row + 500 && row > 0) ||
                             (column > 500 && row == 0));
    }

    double x_of(int column) const { return column - (columns - 1) / 2.0; }
    double z_of(int row) const { return row - (rows - 1) / 2.0; }
};

using WeldedPoint = std::array<std::int64_t, 3>;

class BakedWorld {
public:
    BakedWorld(const Land& land, BakeOptions options) : land_(land) {
        std::vector<float> samples;
        for (int row = 0; row < land.rows; ++row) {
            for (int column = 0; column < land.columns; ++column) {
                samples.push_back(land.is_void(column, row) ? std::nanf("") : land.height(column, row));
            }
        }
        const auto source =
            folder_.write("land.raw", {reinterpret_cast<const char*>(samples.data()), 4 * samples.size()});
        options.insert({{"raw", std::to_string(land.columns) + "x" + std::to_string(land.rows) + ":f32"},
                        {"size", std::to_string(land.columns - 1) + "x" + std::to_string(land.rows - 1) + "m"},
                        {"range", "0:100"},
                        {"height", "100m"},
                        {"max-error", "50cm"},
                        {"look", "model"},
                        {"materials", "plain"},
                        {"maps", "off"},
                        {"grass", "off"}});
        bake_world({source}, folder_ / "land.tbk", options);
        const World world(folder_ / "land.tbk");
        for (std::vector<Tile> level{world.root_tile()}; !level.empty();) {
            std::vector<Tile> next;
            levels.emplace_back();
            for (const Tile& tile : level) {
                levels.back().push_back({tile, world.load(tile)});
                const std::vector<Tile> children = world.children(tile);
                EXPECT_EQ(children.empty(), levels.size() == world.levels().size());
                next.insert(next.end(), children.begin(), children.end());
            }
            level = next;
        }
    }

    struct Loaded {
        Tile tile;
        Terrain terrain;
    };

    /// Gives the samples that lie under the level.
    std::set<std::array<int, 2>> expect_exact_errors(const std::vector<Loaded>& level, bool lists = false) const {
        std::set<std::array<int, 2>> covered;
        for (const auto& [tile, terrain] : level) {
            const Ground ground(terrain.geometry);
            const auto [x, z] = terrain.tile.centre;
            const auto first_column = static_cast<int>(std::lround(x - terrain.size[0] / 2 - land_.x_of(0)));
            const auto first_row = static_cast<int>(std::lround(z - terrain.size[2] / 2 - land_.z_of(0)));
            double largest = 0;
            double squares = 0;
            double count = 0;
            for (int row = first_row; row <= first_row + std::lround(terrain.size[2]); ++row) {
                for (int column = first_column; column <= first_column + std::lround(terrain.size[0]); ++column) {
                    const auto height = ground.height_at(land_.x_of(column) - x, land_.z_of(row) - z);
                    if (!height) continue;
                    if (lists) covered.insert({column, row});
                    if (land_.is_void(column, row)) continue;
                    const double error = std::abs(*height - land_.height(column, row));
                    largest = std::max(largest, error);
                    squares += error * error;
                    ++count;
                }
            }
            EXPECT_LE(largest, tile.max_error + 2e-5) << "level " << tile.key.level;
            if (land_.has_voids) continue;
            EXPECT_GE(largest, tile.max_error - 2e-5) << "level " << tile.key.level;
            EXPECT_NEAR(std::sqrt(squares / std::max(count, 1.0)), tile.rms_error, 1e-3 * largest + 2e-5);
        }
        return covered;
    }

    /// With a base, a level without a crack is a closed solid: every edge has a twin that runs the other way.
    static void expect_closed(const std::vector<Loaded>& level) {
        std::map<std::array<WeldedPoint, 2>, int> edges;
        for (const Loaded& loaded : level) {
            const Terrain& terrain = loaded.terrain;
            const auto welded = [&](const glm::dvec3& point) {
                // Off the powers of two, where rounding could go either way.
                constexpr double units_a_metre = 1e5 * 1.0137;
                return WeldedPoint{std::llround((point.x + terrain.tile.centre[0]) * units_a_metre),
                                   std::llround(point.y * units_a_metre),
                                   std::llround((point.z + terrain.tile.centre[1]) * units_a_metre)};
            };
            for (const Triangle& face : list_triangles(terrain.geometry)) {
                const auto corners = corners_in_metres(terrain.geometry, face);
                for (std::size_t i = 0; i < 3; ++i) ++edges[{welded(corners[i]), welded(corners[(i + 1) % 3])}];
            }
        }
        const auto faults = std::ranges::count_if(edges, [&](const auto& edge) {
            return edge.second != 1 || !edges.contains({edge.first[1], edge.first[0]});
        });
        EXPECT_EQ(faults, 0) << "level " << level.front().tile.key.level;
    }

    std::vector<std::vector<Loaded>> levels;

private:
    Land land_;
    test::ScratchFolder folder_;
};

TEST(BakedWorld, LevelsAreClosedAndStateTheirExactErrors) {
    // Two blocks, and far edges that fall on no coarse sample. The last row of tiles is one cell deep.
    const BakedWorld world({1100, 258}, {{"base", "5m"}});
    ASSERT_EQ(world.levels.size(), 4U);
    EXPECT_EQ(world.levels.back().size(), 10U);
    for (const auto& level : world.levels) {
        world.expect_exact_errors(level);
        BakedWorld::expect_closed(level);
    }
    for (const auto& finest : world.levels.back()) EXPECT_LE(finest.tile.max_error, 0.5);
    EXPECT_EQ(world.levels[0][0].terrain.grid, (std::array<std::uint32_t, 2>{1100, 258}));
}

TEST(BakedWorld, ASmallSourceIsOneTile) {
    const BakedWorld world({40, 2}, {{"base", "5m"}});
    ASSERT_EQ(world.levels.size(), 1U);
    world.expect_exact_errors(world.levels[0]);
    BakedWorld::expect_closed(world.levels[0]);
    EXPECT_LE(world.levels[0][0].tile.max_error, 0.5);
}

TEST(BakedWorld, DenseGroundGetsSmallerTilesAndThinsOutAbove) {
    const BakedWorld world({300, 200, 3}, {{"effort", "fast"}});
    ASSERT_EQ(world.levels.size(), 3U);
    EXPECT_EQ(world.levels.back().size(), 6U);
    EXPECT_GT(world.levels.back()[0].tile.triangles, 10'000U);
    EXPECT_LT(world.levels[0][0].tile.triangles, 6000U);
}

TEST(BakedWorld, AnOutlineIsCutWithoutACrack) {
    for (const char* outline : {"circle", "hexagon"}) {
        const BakedWorld world({533, 523}, {{"outline", outline}, {"base", "5m"}, {"effort", "fast"}});
        EXPECT_LT(world.levels.back().size(), 9U);
        for (const auto& level : world.levels) BakedWorld::expect_closed(level);
        world.expect_exact_errors(world.levels.back());
        for (const auto& finest : world.levels.back()) EXPECT_LE(finest.tile.max_error, 0.5);
    }
}

TEST(BakedWorld, EndsWhereItsDataDoes) {
    const Land land{1300, 280, 0.3, true};
    const BakedWorld world(land, {{"voids", "cut"}, {"base", "5m"}, {"effort", "fast"}});
    for (const auto& level : world.levels) BakedWorld::expect_closed(level);
    const auto covered = world.expect_exact_errors(world.levels.back(), true);
    int misplaced = 0;
    for (int row = 0; row < land.rows; ++row) {
        for (int column = 0; column < land.columns; ++column) {
            misplaced += covered.contains({column, row}) == land.is_void(column, row) ? 1 : 0;
        }
    }
    EXPECT_EQ(misplaced, 0);
    EXPECT_EQ(world.levels.back().size(), 11U);
    for (const auto& finest : world.levels.back()) EXPECT_LE(finest.tile.max_error, 0.5);
}

TEST(BakedWorld, TheLibrarysBakeGivesTheRootAndSaysSo) {
    const test::ScratchFolder folder;
    const auto source = folder.write("slope.pgm", "P5 300 2 255\n" + std::string(300, 'a') + std::string(300, 'z'));
    const BakeOptions options{{"lod", "true"}, {"materials", "plain"}, {"grass", "off"}};
    std::vector<std::string> warnings;
    const Terrain root = bake(source, options, &warnings);
    bake_world({source}, folder / "slope.tbk", options);
    EXPECT_TRUE(root == read_tbk(folder / "slope.tbk"));
    ASSERT_FALSE(warnings.empty());
    EXPECT_NE(warnings.back().find("bake_world"), std::string::npos);

    const World world(folder / "slope.tbk");
    EXPECT_THROW(save(world.load(world.children(world.root_tile()).at(0)), folder / "tile.tbk"), Error);
}

}  // namespace
}  // namespace terrabake
