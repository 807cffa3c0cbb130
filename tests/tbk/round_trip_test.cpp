#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <limits>

#include "core/geometry.h"
#include "mesh/base.h"
#include "mesh/checks.h"
#include "mesh/keep.h"
#include "mesh/mesher.h"
#include "support/meshes.h"
#include "support/remarks.h"
#include "support/surfaces.h"
#include "tbk/format.h"
#include "tbk/overlaid_terrain.h"
#include "tbk/terrains.h"
#include "tbk/writer.h"
#include "terrabake/world.h"

namespace terrabake::test {
namespace {

// Checks the round trip too.
double stored_bytes_per_triangle(Geometry geometry) {
    const Terrain terrain = bare_terrain(std::move(geometry));
    TbkSummary summary;
    EXPECT_TRUE(decode_tbk(encode_tbk(terrain, &summary)) == terrain);
    return static_cast<double>(summary.geometry_bytes) / static_cast<double>(triangle_count(terrain.geometry));
}

// Gives hand-made strips the counts that the format asks for.
Terrain terrain_of_strips(std::vector<Vertex> vertices, std::vector<std::uint16_t> strips) {
    Geometry geometry{{}, std::move(vertices), std::move(strips)};
    geometry.chunks = {{0, static_cast<std::uint32_t>(geometry.vertices.size()), 0,
                        static_cast<std::uint32_t>(geometry.strips.size())}};
    geometry.chunks[0].triangle_count = static_cast<std::uint32_t>(list_triangles(geometry).size());
    geometry.chunks[0].bounds = bounds_of(geometry.lattice, geometry.vertices);
    return bare_terrain(std::move(geometry));
}

TEST(RoundTrip, EveryPartComesBackAndIsAccountedFor) {
    const Terrain terrain = overlaid_terrain();
    TbkSummary written;
    TbkSummary read;
    const std::vector<std::byte> file = encode_tbk(terrain, &written);
    EXPECT_TRUE(decode_tbk(file, &read) == terrain);
    EXPECT_EQ(read.format_version, 2U);
    EXPECT_EQ(read.total_bytes, file.size());
    const auto parts = [](const TbkSummary& s) {
        return std::array{s.geometry_bytes, s.map_bytes, s.texture_bytes, s.grass_bytes, s.overlay_bytes};
    };
    EXPECT_EQ(parts(read), parts(written));
    std::uint64_t rest = file.size();
    for (const std::uint64_t part : parts(read)) {
        EXPECT_GT(part, 0U);
        rest -= part;
    }
    EXPECT_LT(rest, 500U) << "only the header, the description and the place count under no part";
}

TEST(RoundTrip, FormatOneKeepsAllThatItCanAndRefusesTheRest) {
    Terrain terrain = overlaid_terrain();
    const auto refusal = [&] { return error_from([&] { encode_tbk(terrain, nullptr, 1); }); };
    EXPECT_TRUE(mentions(refusal(), {"water", "--format 2"}));
    terrain.water = {};
    EXPECT_TRUE(mentions(refusal(), {"drape"}));
    terrain.drape = {};
    EXPECT_TRUE(mentions(refusal(), {"contours"}));
    terrain.contours = {};
    EXPECT_TRUE(mentions(refusal(), {"labels"}));
    terrain.markings = {};
    TbkSummary summary;
    const Terrain back = decode_tbk(encode_tbk(terrain, nullptr, 1), &summary);
    EXPECT_EQ(summary.format_version, 1U);
    terrain.maps.exact_weights = {};
    EXPECT_TRUE(back == terrain);
}

TEST(RoundTrip, LifeSizeWithMapsAndWithout) {
    Terrain terrain = life_size_terrain();
    EXPECT_TRUE(decode_tbk(encode_tbk(terrain)) == terrain);
    EXPECT_TRUE(mentions(error_from([&] { encode_tbk(terrain, nullptr, 1); }), {"life-size"}));
    terrain.maps = {};
    terrain.vertex_weights = terrain.upper_vertex_weights = bare_terrain(terrain.geometry).vertex_weights;
    for (std::size_t i = 0; i < terrain.vertex_weights.size(); ++i)
        terrain.vertex_occlusion.push_back(hash_of(i) % 256);
    EXPECT_TRUE(decode_tbk(encode_tbk(terrain)) == terrain);
}

TEST(RoundTrip, SavingAgainGivesTheSameFile) {
    const std::vector<std::byte> file = encode_tbk(overlaid_terrain());
    EXPECT_TRUE(encode_tbk(decode_tbk(file)) == file);
}

TEST(RoundTrip, ATextureThatWasChangedIsSavedAsItIsNow) {
    const std::vector<Texture* (*)(Terrain&)> textures{
        [](Terrain& t) { return &t.maps.normal; }, [](Terrain& t) { return &t.maps.exact_weights; },
        [](Terrain& t) { return &t.layers[0].colour; }, [](Terrain& t) { return &t.layers[0].normal; },
        [](Terrain& t) { return &t.drape; }};
    for (const auto texture_of : textures) {
        Terrain terrain = overlaid_terrain();
        texture_of(terrain)->levels.back()[0] ^= 1;
        EXPECT_TRUE(decode_tbk(encode_tbk(terrain)) == terrain);
    }
    Terrain terrain = overlaid_terrain();
    std::swap(terrain.layers[0].normal, terrain.layers[1].normal);
    EXPECT_TRUE(decode_tbk(encode_tbk(terrain)) == terrain);
}

TEST(RoundTrip, ATableLongerThanASection) {
    Terrain terrain = dressed_terrain();
    terrain.grass = sample_grass(tbk::rows_per_section + 1);
    for (const std::uint32_t version : {1, 2})
        EXPECT_TRUE(decode_tbk(encode_tbk(terrain, nullptr, version)) == terrain);
}

TEST(RoundTrip, AnyPositionsAndNormals) {
    Geometry geometry = pack_geometry(shaken_sheet(20, 20));
    constexpr std::array extremes{std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max(), 0,
                                  -1};
    for (std::size_t i = 0; i < geometry.vertices.size(); ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::uint64_t any = hash_of(i, axis);
            geometry.vertices[i].position[axis] = i < 200 ? extremes[any % 4] : static_cast<std::int32_t>(any);
            geometry.vertices[i].normal[axis % 2] = static_cast<std::int16_t>(any >> 32);
        }
    }
    geometry.chunks[0].bounds = bounds_of(geometry.lattice, geometry.vertices);
    const Terrain terrain = bare_terrain(geometry);
    EXPECT_TRUE(decode_tbk(encode_tbk(terrain)) == terrain);
}

TEST(RoundTrip, StripsThatThePackerWouldNotMake) {
    const Geometry packed = pack_geometry(faceted_sheet(9, 9));
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        std::vector<std::uint16_t> strips = packed.strips;
        std::vector<Vertex> vertices = packed.vertices;
        const std::size_t place = seed < 30   ? seed / 5
                                  : seed < 60 ? strips.size() + 5 - seed / 5
                                              : hash_of(seed) % strips.size();
        const auto at = strips.begin() + static_cast<std::ptrdiff_t>(place);
        const auto any_vertex = static_cast<std::uint16_t>(hash_of(seed, 1) % vertices.size());
        if (seed % 5 == 0) strips.insert(at + 1, strip_restart);
        if (seed % 5 == 1) strips.insert(at + 1, strips[place - std::min<std::size_t>(place, seed % 3)]);
        if (seed % 5 == 2) strips.erase(at);
        if (seed % 5 == 3) *at = any_vertex;
        if (seed % 5 == 4)
            vertices[any_vertex] = vertices[any_vertex - std::min<std::size_t>(any_vertex, 1 + seed % 3)];
        const Terrain terrain = terrain_of_strips(vertices, strips);
        ASSERT_TRUE(decode_tbk(encode_tbk(terrain)) == terrain) << seed;
    }
}

TEST(RoundTrip, AFullChunkAnEmptyOneAndManyVerticesAtOnePoint) {
    std::vector<Vertex> vertices;
    std::vector<std::uint16_t> strips;
    for (std::int32_t i = 0; std::cmp_less(i, max_chunk_vertices); ++i) {
        vertices.push_back({{i / 2, 0, i % 2}});
        if (i < 3000 && i % 5 == 0) vertices.back() = {{0, 1, 0}, {static_cast<std::int16_t>(i / 10), 0}};
        strips.push_back(static_cast<std::uint16_t>(i));
    }
    Terrain terrain = terrain_of_strips(vertices, strips);
    terrain.geometry.chunks.push_back({max_chunk_vertices, 0, max_chunk_vertices});
    EXPECT_TRUE(decode_tbk(encode_tbk(terrain)) == terrain);
}

TEST(RoundTrip, ATerrainThatCompressesPastTheReadersLimitIsPadded) {
    Terrain terrain = dressed_terrain();
    Texture& blank = terrain.layers[1].colour;
    blank = {TextureFormat::bc1, tbk::max_texture_side, 9000};
    blank.levels.emplace_back(level_bytes(blank, 0));
    ASSERT_GT(blank.levels[0].size(), tbk::free_decoded_bytes);
    const std::vector<std::byte> file = encode_tbk(terrain);
    EXPECT_LT(file.size(), 30000U);
    EXPECT_TRUE(decode_tbk(file) == terrain);
}

TEST(RoundTrip, TheBytesDoNotDependOnTheThreadCount) {
    const Terrain terrain = wide_terrain();
    const auto encode_on = [&](int threads) {
        return tbb::task_arena(threads).execute([&] { return encode_tbk(terrain); });
    };
    EXPECT_TRUE(encode_on(1) == encode_on(2));
}

TEST(RoundTrip, TheWriterRefusesWhatTheReaderWould) {
    Terrain terrain = dressed_terrain();
    terrain.geometry.strips[7] = 9999;
    EXPECT_TRUE(mentions(error_from([&] { encode_tbk(terrain); }), {"cannot store", "index is out of range"}));
    terrain = dressed_terrain();
    terrain.maps.normal.levels[1].pop_back();
    EXPECT_TRUE(mentions(error_from([&] { encode_tbk(terrain); }), {"cannot store", "level has the wrong size"}));
}

TEST(StoredSize, HeightFieldsTakeWellUnderThreeBytesATriangle) {
    const Heightfield field = hills(400, 300);
    for (const Effort effort : {Effort::fast, Effort::normal}) {
        Geometry solid = pack_geometry(mesh_adaptive(field, 0.15, {.max_triangles = 30000, .effort = effort}).mesh);
        add_base(solid, 0.01);
        EXPECT_LT(stored_bytes_per_triangle(solid), 1.5);
    }
    EXPECT_LT(stored_bytes_per_triangle(pack_geometry(mesh_grid(hills(130, 120), 0.15, {}).mesh)), 1.0);
}

TEST(StoredSize, NoiseCostsLittleMoreThanItsOwnBits) {
    std::uint64_t sample = 0;
    const Heightfield noise = sample_surface(130, 120, [&](double, double) { return random_unit(++sample); });
    // A grid has 16 bits of height at each vertex, and half a vertex to a triangle.
    EXPECT_LT(stored_bytes_per_triangle(pack_geometry(mesh_grid(noise, 1, {}).mesh)), 1.2);
}

TEST(StoredSize, KeptMeshesTakeUnderThreeBytesATriangle) {
    for (const double roughness : {0.0, 0.7}) {
        EXPECT_LT(stored_bytes_per_triangle(pack_geometry(mesh_keep(boulder(50, roughness), {}).mesh)), 3.0);
    }
}

// Files of format version 1 must read the same for ever. The packer may change, so their order of triangles is not
// compared with its own, but with a checksum of what was stored.
void expect_frozen(const char* name, const Terrain& expected, std::uint64_t vertex_sum, std::uint64_t strip_sum) {
    Terrain frozen = read_tbk(std::filesystem::path(FROZEN_FOLDER) / name);
    EXPECT_TRUE(frozen.geometry.lattice == expected.geometry.lattice);
    EXPECT_TRUE(bounds_of(frozen.geometry) == bounds_of(expected.geometry));
    EXPECT_TRUE(faces_of(frozen.geometry) == faces_of(expected.geometry));
    EXPECT_EQ(tbk::checksum(std::as_bytes(std::span(frozen.geometry.vertices))), vertex_sum);
    EXPECT_EQ(tbk::checksum(std::as_bytes(std::span(frozen.geometry.strips))), strip_sum);
    if (!expected.vertex_weights.empty()) {
        EXPECT_TRUE(frozen.vertex_weights == bare_terrain(frozen.geometry).vertex_weights);
        frozen.vertex_weights = expected.vertex_weights;
    }
    frozen.geometry = expected.geometry;
    EXPECT_TRUE(frozen == expected);
}

TEST(FrozenFiles, VersionOneStillReads) {
    expect_frozen("v1_dressed.tbk", dressed_terrain(), 0x855EED79FA2FFB30, 0x2E2477447390D8CB);
    expect_frozen("v1_wide.tbk", wide_terrain(), 0xF1F90115CA5C908B, 0xD2A72C4B17BC932F);
}

TEST(FrozenFiles, VersionTwoStillReads) {
    const Terrain frozen = read_tbk(std::filesystem::path(FROZEN_FOLDER) / "v2_overlaid.tbk");
    const Terrain expected = overlaid_terrain();
    EXPECT_TRUE(faces_of(frozen.geometry) == faces_of(expected.geometry));
    EXPECT_TRUE(frozen.place == expected.place && frozen.contours == expected.contours);
    EXPECT_TRUE(frozen.grass.instances == expected.grass.instances);
    EXPECT_TRUE(frozen.water.vertices == expected.water.vertices && frozen.water.indices == expected.water.indices);
    EXPECT_TRUE(frozen.markings.vertices == expected.markings.vertices);
    std::uint64_t texels = 0;
    for (const Texture* texture :
         {&frozen.maps.normal, &frozen.maps.occlusion, &frozen.maps.weights, &frozen.maps.exact_weights,
          &frozen.layers[0].colour, &frozen.layers[0].normal, &frozen.layers[1].normal, &frozen.grass.texture,
          &frozen.water.map, &frozen.drape, &frozen.markings.shapes}) {
        for (const auto& level : texture->levels)
            texels = hash_of(texels, tbk::checksum(std::as_bytes(std::span(level))));
    }

    const Terrain life = read_tbk(std::filesystem::path(FROZEN_FOLDER) / "v2_life_size.tbk");
    const Terrain expected_life = life_size_terrain();
    EXPECT_EQ(life.look, Look::life);
    EXPECT_TRUE(life.scatter == expected_life.scatter && life.maps.upper_weights == expected_life.maps.upper_weights);
    EXPECT_EQ(life.upper_layers.at(0).roughness, 0.25F);
    EXPECT_EQ(life.grass_cover.seed, 77U);
    EXPECT_EQ(texels, 0xC41281240E140C82ULL);
}

TEST(FrozenFiles, AWorldOfVersionTwoStillReads) {
    const World world(std::filesystem::path(FROZEN_FOLDER) / "v2_world.tbk");
    EXPECT_NEAR(world.levels().at(1).max_error, 1.982, 1e-3);
    std::vector<Tile> tiles = world.children(world.root_tile());
    ASSERT_EQ(tiles.size(), 2U);
    EXPECT_EQ(tiles[0].triangles + tiles[1].triangles, 84U);
    tiles.push_back(world.root_tile());
    std::uint64_t sum = 0;
    const auto add = [&sum](const auto& values) {
        sum = hash_of(sum, tbk::checksum(std::as_bytes(std::span(values))));
    };
    for (const Tile& tile : tiles) {
        const Terrain terrain = world.load(tile);
        add(terrain.geometry.vertices);
        add(terrain.geometry.strips);
        add(terrain.tile.centre);
        add(terrain.water.indices);
        add(terrain.markings.indices);
        add(terrain.grass.instances);
        std::vector textures{&terrain.maps.normal, &terrain.maps.occlusion, &terrain.maps.weights,
                             &terrain.water.map,   &terrain.drape,          &terrain.grass_cover.density};
        for (const Species& species : terrain.scatter) {
            add(species.instances);
            textures.push_back(&species.cover.growth.density);
        }
        for (const Texture* texture : textures) std::ranges::for_each(texture->levels, add);
    }
    EXPECT_EQ(sum, 0x5B2D3969EE205BE0ULL);
}

}  // namespace
}  // namespace terrabake::test
