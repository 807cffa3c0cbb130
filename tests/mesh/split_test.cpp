#include "mesh/split.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <string>

#include "core/edge_loops.h"
#include "core/ground.h"
#include "mesh/base.h"
#include "mesh/checks.h"
#include "mesh/fill_water.h"
#include "mesh/mesher.h"
#include "mesh/outlines.h"
#include "mesh/pack.h"
#include "support/surfaces.h"
#include "tbk/picture/block_codec.h"
#include "terrabake/error.h"

namespace terrabake::test {
namespace {

Terrain solid_terrain(const Heightfield& field, const Outline* outline) {
    Terrain terrain{
        .size = {field.width, 0.15, field.depth},
        .geometry = pack_geometry(mesh_adaptive(field, 0.15, {.max_error = 0.001, .outline = outline}).mesh)};
    add_base(terrain.geometry, 0.01);
    return terrain;
}

// Gives the labels.
std::string expect_pieces(const Terrain& terrain, double bed_width, double bed_depth) {
    std::string labels;
    double volume = 0;
    std::set<std::pair<Position, Position>> unmatched;
    for (const Piece& piece : split_terrain(terrain, bed_width, bed_depth)) {
        SCOPED_TRACE(piece.label);
        labels += piece.label;
        EXPECT_TRUE(is_watertight(piece.geometry));
        const Bounds bounds = bounds_of(piece.geometry);
        EXPECT_LE(bounds.high[0] - bounds.low[0], bed_width + 2e-6);
        EXPECT_LE(bounds.high[2] - bounds.low[2], bed_depth + 2e-6);
        EXPECT_EQ(bounds.low[1], bounds_of(terrain.geometry).low[1]);
        EXPECT_GT(signed_volume(piece.geometry), 0);
        volume += signed_volume(piece.geometry);
        for (const EdgeLoop& loop : edge_loops(piece.geometry)) {
            for (std::size_t i = 0; i < loop.size(); ++i) {
                const Position& next = loop[(i + 1) % loop.size()];
                if (unmatched.erase({next, loop[i]}) == 0) unmatched.emplace(loop[i], next);
            }
        }
    }
    EXPECT_NEAR(volume, signed_volume(terrain.geometry), 1e-7);

    // Only the whole's own edge is left without a partner.
    const Lattice lattice = split_terrain(terrain, 9, 9).front().geometry.lattice;
    const auto run = [](const Lattice& on, const Position& a, const Position& b) {
        return std::hypot((a[0] - b[0]) * on.step[0], (a[2] - b[2]) * on.step[2]);
    };
    double length = 0;
    for (const auto& [from, to] : unmatched) length += run(lattice, from, to);
    for (const EdgeLoop& loop : edge_loops(terrain.geometry)) {
        for (std::size_t i = 0; i < loop.size(); ++i)
            length -= run(terrain.geometry.lattice, loop[i], loop[(i + 1) % loop.size()]);
    }
    EXPECT_NEAR(length, 0, 1e-5);
    return labels;
}

TEST(Split, CutsARectangleIntoClosedPiecesThatMatch) {
    const Terrain terrain = solid_terrain(hills(41, 25), nullptr);
    EXPECT_EQ(expect_pieces(terrain, 0.5, 0.3), "A1A2B1B2");
    EXPECT_EQ(expect_pieces(terrain, 0.34, 0.7), "A1A2A3");
    EXPECT_EQ(expect_pieces(terrain, 1, 1), "A1");
    EXPECT_EQ(split_terrain(terrain, 1, 0.0215).back().label, "AB1");
}

TEST(Split, LeavesOutCellsWithNothingInThem) {
    const Outline circle = circle_outline(1, 1);
    const std::string labels = expect_pieces(solid_terrain(hills(17, 17), &circle), 0.143, 0.143);
    EXPECT_EQ(labels.size(), 2U * (49 - 4));
    EXPECT_TRUE(labels.starts_with("A2") && labels.ends_with("G6")) << labels;
}

TEST(Split, ClosesPiecesWhereAHoleJustTouchesTheCut) {
    const std::vector<std::vector<OutlineRing>> polygons{
        {{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, {{0, 0.25}, {0.25, 0.125}, {0.25, 0.375}}}};
    const Outline outline = polygon_outline(polygons, 1, 1);
    EXPECT_EQ(expect_pieces(solid_terrain(hills(17, 17), &outline), 0.6, 0.6), "A1A2B1B2");
}

TEST(Split, ClosesAnOpenTerrainAndRefusesWhatItCannotCut) {
    Terrain terrain{.size = {1, 0.15, 1}, .geometry = pack_geometry(mesh_grid(hills(9, 9), 0.15, {}).mesh)};
    for (const Piece& piece : split_terrain(terrain, 0.5, 0.5)) EXPECT_TRUE(is_watertight(piece.geometry));
    EXPECT_THROW(split_terrain(terrain, 0.01, 0.01), Error);
    terrain.mesh_kind = MeshKind::keep;
    EXPECT_THROW(split_terrain(terrain, 0.5, 0.5), Error);
}

TEST(Split, PrintsALevelSeaButLeavesAPolderDry) {
    // A ridge along Z, with the sea to its west.
    const auto height = [](double x, double z) { return 0.1 - 0.18 * std::abs(x) + 0.005 * std::sin(20 * z); };
    Terrain terrain = solid_terrain(sample_surface(65, 65, height), nullptr);
    constexpr float level = 0.05F;
    Image map{8, 8, std::vector<Rgba8>(64)};
    for (int i = 0; i < 64; ++i) map.pixels[i][0] = i % 8 < 4 ? 255 : 0;
    terrain.water.map = compress_texture({map}, TextureFormat::bc5);
    for (const float x : {-0.5F, 0.5F}) {
        for (const float z : {-0.5F, 0.5F}) terrain.water.vertices.push_back({{x, level, z}, {0, 1, 0}});
    }
    terrain.water.indices = {0, 1, 2, 2, 1, 3};

    const Geometry filled = fill_water(terrain);
    EXPECT_TRUE(is_watertight(filled));
    const Ground before(terrain.geometry);
    const Ground after(filled);
    for (int i = 0; i < 500; ++i) {
        const double x = random_unit(i, 0) - 0.5;
        const double z = random_unit(i, 1) - 0.5;
        const double ground = before.height_at(x, z).value();
        ASSERT_NEAR(after.height_at(x, z).value(), x < 0 ? std::max<double>(ground, level) : ground, 1e-5);
    }
    EXPECT_NEAR(signed_volume(split_terrain(terrain, 1, 1).at(0).geometry), signed_volume(filled), 1e-9);
}

}  // namespace
}  // namespace terrabake::test
