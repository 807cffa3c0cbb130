#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <map>
#include <set>
#include <string>

#include "mesh/adaptive/estimate.h"
#include "mesh/adaptive/instruction_set.h"
#include "mesh/base.h"
#include "mesher/audit.h"
#include "support/surfaces.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

using test::audit;
using test::Audit;
using test::hills;
using test::sample_surface;

constexpr double height = 0.15;
constexpr double sixteen_bit_step = height / 65536;
constexpr Effort efforts[] = {Effort::fast, Effort::normal, Effort::best};

MeshResult to_bound(const Heightfield& field, double bound, Effort effort = Effort::normal) {
    return mesh_adaptive(field, height, {.max_error = bound, .effort = effort});
}

MeshResult to_cap(const Heightfield& field, std::size_t cap, Effort effort = Effort::normal) {
    return mesh_adaptive(field, height, {.max_triangles = cap, .effort = effort});
}

template <class Height>
Heightfield by_index(int columns, int rows, Height share_of_height) {
    Heightfield field = sample_surface(columns, rows, [](double, double) { return 0; });
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) field.at(column, row) = height * share_of_height(column, row);
    }
    return field;
}

Heightfield rough_hills(int columns, int rows, std::uint64_t seed) {
    Heightfield field = hills(columns, rows, seed);
    for (std::size_t i = 0; i < field.heights.size(); ++i) field.heights[i] += 0.002F * random_unit(seed, i);
    return field;
}

std::map<std::string, Heightfield> hard_inputs() {
    Heightfield terraces = hills(90, 70);
    for (float& y : terraces.heights) y = std::round(y / height * 31) / 31 * height;
    Heightfield oblong = hills(60, 50);
    oblong.depth /= 40;
    return {
        {"flat", by_index(70, 50, [](int, int) { return 0; })},
        {"plane", by_index(70, 50, [](int x, int z) { return (x + 2 * z) / 167.0; })},
        {"spike", by_index(81, 67, [](int x, int z) { return x == 31 && z == 40; })},
        {"cliff", by_index(81, 67, [](int x, int z) { return 3 * x + z > 150; })},
        {"checkerboard", by_index(40, 33, [](int x, int z) { return (x + z) % 2; })},
        {"sawtooth", by_index(120, 20, [](int x, int) { return x % 2 * x / 120.0; })},
        {"white noise", by_index(45, 38, [](int x, int z) { return random_unit(x, z); })},
        {"terraces", terraces},
        {"oblong cells", oblong},
        {"2 x 2", by_index(2, 2, [](int x, int z) { return x * z; })},
        {"2 x 5000", by_index(2, 5000, [](int x, int z) { return 0.5 + 0.5 * std::sin(z * 0.02 + x); })},
        {"700 x 3", by_index(700, 3, [](int x, int z) { return 0.5 + 0.5 * std::sin(x * 0.1 + z); })},
        {"outside the range", by_index(50, 40, [](int x, int z) { return 3 * std::sin(x * 0.2) * std::cos(z * 0.1); })},
    };
}

TEST(AdaptiveMesh, KeepsTheBoundOnSeededTerrainsOfAnyShape) {
    for (int seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        const Heightfield field = rough_hills(2 + hash_of(seed, 0) % 110, 2 + hash_of(seed, 1) % 110, seed);
        const double bound = 0.0003 * std::pow(30, random_unit(seed, 2));
        const MeshOptions options{.max_error = bound, .shared_rim = seed % 2 == 0, .effort = efforts[seed % 3]};
        EXPECT_LE(audit(mesh_adaptive(field, height, options), field).max_error, bound);
    }
}

TEST(AdaptiveMesh, HigherEffortsNeedFewerTrianglesAndAllAreWellShaped) {
    const Heightfield field = hills(300, 270);
    std::vector<double> triangles;
    for (const Effort effort : efforts) {
        const MeshResult result = to_bound(field, 0.0005, effort);
        const Audit found = audit(result, field);
        EXPECT_LE(found.max_error, 0.0005);
        EXPECT_LE(found.thin_share, 0.01);
        EXPECT_LE(found.stray_share, 0.002);
        triangles.push_back(result.mesh.triangles.size());
    }
    EXPECT_LT(triangles[1], 0.5 * triangles[0]);
    EXPECT_LT(triangles[2], 0.95 * triangles[1]);
}

// Equilateral triangles of circumradius r miss a bowl y = k d^2 by k r^2, or by half of that if heights are free.
// So no mesh with its vertices on the bowl comes under twice the fewest.
TEST(AdaptiveMesh, ComesNearTheFewestTrianglesThatABowlAllows) {
    constexpr double k = 0.3;
    constexpr double bound = 0.00005;
    const Heightfield field = sample_surface(400, 400, [](double x, double z) { return k * (x * x + z * z); });
    const double fewest = 1 / (0.75 * std::sqrt(3.0) * 2 * bound / k);
    const auto triangles = static_cast<double>(to_bound(field, bound, Effort::best).mesh.triangles.size());
    EXPECT_GT(triangles, fewest);
    EXPECT_LT(triangles, 1.6 * fewest);
}

// Strips along a ridge y = k d^2 may be sqrt(16 bound / k) wide, so stretched triangles beat equilateral ones.
TEST(AdaptiveMesh, StretchesTrianglesAlongARidge) {
    constexpr double k = 0.3;
    constexpr double bound = 0.00002;
    const Heightfield field =
        sample_surface(500, 500, [](double x, double z) { return k * std::pow(0.8 * x + 0.6 * z, 2); });
    const double width = std::sqrt(16 * bound / k);
    const double equilateral = std::sqrt(3.0) / (width * width);
    const MeshResult bounded = to_bound(field, bound);
    EXPECT_LE(audit(bounded, field).max_error, bound);
    EXPECT_LT(bounded.mesh.triangles.size(), 0.85 * equilateral);
}

TEST(AdaptiveMesh, MeshesAGridThatIsLongerThanAFanMayBe) {
    const Heightfield field =
        by_index(65535, 5, [](int x, int z) { return 0.5 + 0.4 * std::sin(x * 1e-4) + 0.01 * z * z; });
    EXPECT_LE(audit(to_bound(field, 0.02), field).max_error, 0.02);
    const MeshResult capped = to_cap(field, 6);
    audit(capped, field);
    EXPECT_EQ(capped.mesh.triangles.size(), 6U);
}

TEST(AdaptiveMesh, OutgrowsItsFirstStorage) {
    const Heightfield field = by_index(760, 760, [](int x, int z) { return random_unit(x, z); });
    const MeshResult result = to_bound(field, 0.001 * height, Effort::fast);
    EXPECT_GT(result.mesh.points.size(), 550'000U);
    EXPECT_LE(audit(result, field).max_error, 0.001 * height);
}

TEST(AdaptiveMesh, HardInputsKeepTheBound) {
    for (const auto& [name, field] : hard_inputs()) {
        for (const Effort effort : {Effort::fast, Effort::normal}) {
            SCOPED_TRACE(name);
            const MeshOptions options{
                .max_error = 0.01 * height, .shared_rim = effort == Effort::fast, .effort = effort};
            EXPECT_LE(audit(mesh_adaptive(field, height, options), field).max_error, 0.01 * height);
        }
    }
}

TEST(AdaptiveMesh, ABoundOfZeroIsExactToTheFinestStep) {
    for (const auto& [name, field] : hard_inputs()) {
        SCOPED_TRACE(name);
        const MeshResult result = to_bound(field, 0);
        EXPECT_EQ(result.height_step, height / (1 << 18));
        EXPECT_LE(audit(result, field).max_error, result.height_step);
    }
}

TEST(AdaptiveMesh, HardInputsFillACapUnlessExact) {
    for (const auto& [name, field] : hard_inputs()) {
        for (const std::size_t cap : {2, 3, 41, 600}) {
            SCOPED_TRACE(name + ", cap " + std::to_string(cap));
            const MeshResult result = to_cap(field, cap, cap == 41 ? Effort::fast : Effort::normal);
            EXPECT_LE(result.mesh.triangles.size(), cap);
            if (audit(result, field).max_error > result.height_step || result.height_step > sixteen_bit_step) {
                EXPECT_GE(result.mesh.triangles.size(), 0.97 * cap);
            }
        }
    }
}

TEST(AdaptiveMesh, APlaneIsTwoTriangles) {
    const Heightfield field = by_index(600, 300, [](int x, int z) { return (x + 2 * z) / 1197.0; });
    for (const Effort effort : efforts) {
        EXPECT_EQ(to_bound(field, 0, effort).mesh.triangles.size(), 2U);
        EXPECT_EQ(to_cap(field, 80'000, effort).mesh.triangles.size(), 2U);
    }
}

TEST(AdaptiveMesh, ACapBuysAboutTheErrorThatItsCountIsWorth) {
    const Heightfield field = rough_hills(200, 170, 5);
    for (const Effort effort : efforts) {
        const std::size_t cap = to_bound(field, 0.002, effort).mesh.triangles.size();
        const MeshResult result = to_cap(field, cap, effort);
        EXPECT_LE(result.mesh.triangles.size(), cap);
        EXPECT_GE(result.mesh.triangles.size(), 0.97 * cap);
        EXPECT_LE(audit(result, field).max_error, 1.1 * 0.002);
    }
}

TEST(AdaptiveMesh, ACapOnEightBitsBuysAboutTheErrorThatItsCountIsWorth) {
    Heightfield field = rough_hills(130, 130, 2);
    for (float& y : field.heights) y = std::round(y / height * 255) / 255 * height;
    for (const double levels : {0.3, 0.36, 0.42, 0.55}) {
        const MeshResult bounded = to_bound(field, levels * height / 255);
        EXPECT_LE(to_cap(field, bounded.mesh.triangles.size()).max_error, 1.2 * bounded.max_error) << levels;
    }
}

TEST(AdaptiveMesh, AnEighthOfTheFieldForecastsTheCount) {
    // Level in the west, and ever rougher to the east.
    Heightfield field = hills(401, 401);
    for (std::size_t i = 0; i < field.heights.size(); ++i) field.heights[i] *= std::max(i % 401 / 300.0F - 0.33F, 0.0F);
    const adaptive::Input input(field, height);
    ASSERT_TRUE(adaptive::CountEstimator::suits(input, 50'000));
    const double forecast = adaptive::CountEstimator(input).triangles_at(0.00001, 1e6).refined;
    const MeshResult refined = to_bound(field, 0.00001, Effort::fast);
    EXPECT_NEAR(forecast / static_cast<double>(refined.mesh.triangles.size()), 1, 0.15);

    const MeshResult capped = mesh_adaptive(field, height, {.max_triangles = 20'000});
    EXPECT_LE(capped.mesh.triangles.size(), 20'000U);
    EXPECT_GE(capped.mesh.triangles.size(), 19'400U);
    EXPECT_NEAR(static_cast<double>(to_bound(field, capped.max_error, Effort::normal).mesh.triangles.size()), 20'000,
                1500);
}

TEST(AdaptiveMesh, TheBaseCountsAgainstTheCap) {
    const Heightfield field = hills(80, 60);
    for (const std::size_t cap : {12, 13, 101, 2000}) {
        const MeshResult result = mesh_adaptive(field, height, {.max_triangles = cap, .with_base = true});
        const std::size_t solid = result.mesh.triangles.size() + base_triangle_count(audit(result, field).rim_edges);
        EXPECT_LE(solid, cap);
        EXPECT_GE(solid + 1, 0.97 * cap);
    }
    EXPECT_THROW(mesh_adaptive(field, height, {.max_triangles = 11, .with_base = true}), Error);
}

TEST(AdaptiveMesh, TwoLimitsThatConflictSayWhatEachNeeds) {
    const Heightfield field = hills(80, 60);
    const std::size_t needed = to_bound(field, 0.001).mesh.triangles.size();
    EXPECT_EQ(mesh_adaptive(field, height, {.max_error = 0.001, .max_triangles = 2 * needed}).mesh.triangles.size(),
              needed);
    try {
        mesh_adaptive(field, height, {.max_error = 0.001, .max_triangles = needed / 2});
        FAIL() << "both limits were met";
    } catch (const Error& error) {
        const std::string message = error.what();
        EXPECT_NE(message.find("needs " + std::to_string(needed) + " triangles"), std::string::npos) << message;
        const std::string lead = "needs an error of ";
        const double enough = std::stod(message.substr(message.find(lead) + lead.size())) / 1000;
        EXPECT_NO_THROW(mesh_adaptive(field, height, {.max_error = enough, .max_triangles = needed / 2}));
    }
}

TEST(AdaptiveMesh, OpenWaterStaysLevel) {
    constexpr float level = 0.0413F;
    const auto shore = [](double x, double z) { return std::hypot(x + 0.3, z) - 0.35 - 0.03 * std::sin(25 * z); };
    const Heightfield field = sample_surface(257, 257, [&](double x, double z) {
        return level + std::max(0.0, shore(x, z)) * (0.15 + 0.05 * std::sin(30 * x));
    });
    for (const MeshResult& result :
         {to_bound(field, 0.001, Effort::fast), to_bound(field, 0.001), to_cap(field, 500)}) {
        const Audit found = audit(result, field);
        double tilt = 0;
        for (int row = 0; row < field.rows; ++row) {
            for (int column = 0; column < field.columns; ++column) {
                if (shore(field.x_of(column), field.z_of(row)) > -0.11) continue;
                tilt = std::max(tilt, std::abs(found.height_at(column, row) - level));
            }
        }
        EXPECT_LE(tilt, 1.5 * result.height_step);
    }
}

TEST(AdaptiveMesh, NeighboursThatShareAnEdgeGetTheSameVerticesOnIt) {
    Heightfield whole = rough_hills(241, 161, 9);
    for (float& y : whole.heights) y = std::max(y, 0.055F);
    const auto tile = [&](int left, int top) {
        return by_index(121, 81, [&](int x, int z) { return whole.at(left + x, top + z) / height; });
    };
    const auto side = [](const MeshResult& result, int axis, int at) {
        std::set<std::pair<int, double>> vertices;
        for (const auto& point : result.mesh.points) {
            if (point[axis] == at) vertices.emplace(point[2 - axis], point[1] * result.mesh.lattice.step[1]);
        }
        return vertices;
    };
    const auto bake = [&](int left, int top, Effort effort) {
        const Heightfield field = tile(left, top);
        MeshResult result = mesh_adaptive(field, height, {.max_error = 0.001, .shared_rim = true, .effort = effort});
        EXPECT_LE(audit(result, field).max_error, 0.001);
        return result;
    };
    const MeshResult first = bake(0, 0, Effort::normal);
    EXPECT_GT(side(first, 0, 120).size(), 5U);
    EXPECT_EQ(side(first, 0, 120), side(bake(120, 0, Effort::best), 0, 0));
    EXPECT_EQ(side(first, 2, 80), side(bake(0, 80, Effort::fast), 2, 0));
}

TEST(AdaptiveMesh, AShoreNearALevelRimMakesNoSlivers) {
    const Heightfield field =
        sample_surface(257, 257, [](double x, double z) { return std::max(0.0, 0.15 - 0.31 * std::hypot(x, z)); });
    for (const Effort effort : efforts) EXPECT_LE(audit(to_bound(field, 0.00015, effort), field).thin_share, 0.01);
}

TEST(AdaptiveMesh, ShortEdgesDoNotStrayBetweenSamples) {
    const Heightfield field =
        by_index(97, 65, [](int x, int z) { return 0.35 + 0.34 * std::sin(x / 9.0) * std::cos(z / 7.0) + x / 300.0; });
    for (const Effort effort : efforts) EXPECT_LE(audit(to_bound(field, 0.00015, effort), field).stray_share, 0.002);
}

void expect_same(const MeshResult& result, const MeshResult& expected) {
    EXPECT_TRUE(result.mesh.points == expected.mesh.points);
    EXPECT_TRUE(result.mesh.triangles == expected.mesh.triangles);
    EXPECT_EQ(result.max_error, expected.max_error);
    EXPECT_EQ(result.rms_error, expected.rms_error);
}

TEST(AdaptiveMesh, DoesNotDependOnTheThreadCount) {
    const Heightfield field = rough_hills(600, 530, 3);
    const Heightfield small = rough_hills(65, 60, 3);
    const auto on_threads = [&](int threads) {
        return tbb::task_arena(threads).execute([&] {
            return std::array{to_bound(field, 0.0012), to_cap(field, 9000), to_bound(small, 0.0001)};
        });
    };
    const auto alone = on_threads(1);
    const auto together = on_threads(tbb::task_arena::automatic);
    for (std::size_t i = 0; i < alone.size(); ++i) expect_same(together[i], alone[i]);
    // So dense that even this grid is collapsed in several squares.
    EXPECT_GT(alone[2].mesh.points.size(), small.heights.size() / 2);
}

TEST(AdaptiveMesh, DoesNotDependOnTheInstructionSet) {
    Heightfield field = rough_hills(150, 120, 4);
    for (float& y : field.heights) y = std::max(y, 0.06F);
    const MeshResult bounded = to_bound(field, 0.002, Effort::best);
    const MeshResult capped = to_cap(field, 150);
    const Heightfield wide = hills(700, 600, 2);
    const MeshResult sparse = to_cap(wide, 40);
    for (int set = 0; set <= static_cast<int>(adaptive::widest_instruction_set()); ++set) {
        SCOPED_TRACE(set);
        adaptive::instruction_set = static_cast<adaptive::InstructionSet>(set);
        expect_same(to_bound(field, 0.002, Effort::best), bounded);
        expect_same(to_cap(field, 150), capped);
        expect_same(to_cap(wide, 40), sparse);
    }
}

TEST(GridMesh, KeepsEverySampleToHalfAStep) {
    const Heightfield field = hills(37, 21);
    const MeshResult result = mesh_grid(field, height, {});
    EXPECT_EQ(result.mesh.points.size(), field.heights.size());
    EXPECT_LE(audit(result, field).max_error, sixteen_bit_step / 2);
    EXPECT_LE(mesh_grid(field, height, {.max_error = sixteen_bit_step / 4}).max_error, sixteen_bit_step / 4);
}

TEST(GridMesh, RefusesACapThatItPasses) {
    const Heightfield field = hills(11, 6);
    EXPECT_EQ(mesh_grid(field, height, {.max_triangles = 100}).mesh.triangles.size(), 100U);
    EXPECT_THROW(mesh_grid(field, height, {.max_triangles = 99}), Error);
    EXPECT_THROW(mesh_grid(field, height, {.max_triangles = 100, .with_base = true}), Error);
}

}  // namespace
}  // namespace terrabake
