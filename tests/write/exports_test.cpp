#include "write/exports.h"

#include <gtest/gtest.h>
#include <stb_image.h>

#include <cstring>
#include <glm/geometric.hpp>
#include <memory>
#include <sstream>

#include "mesh/base.h"
#include "support/surfaces.h"
#include "support/terrains.h"
#include "tbk/picture/block_codec.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

template <class Write, class Subject>
std::string exported(Write write, const Subject& subject) {
    std::ostringstream out;
    write(out, subject);
    return out.str();
}

double tilted_plane(double x, double z) {
    return 0.2 + 0.3 * x - 0.1 * z;
}

// How many edges have no twin that runs the other way.
template <class Corner>
std::size_t open_edges(const std::vector<std::array<Corner, 3>>& faces) {
    std::vector<std::pair<Corner, Corner>> edges, twins, open;
    for (const auto& face : faces) {
        for (std::size_t i = 0; i < 3; ++i) {
            edges.emplace_back(face[i], face[(i + 1) % 3]);
            twins.emplace_back(face[(i + 1) % 3], face[i]);
        }
    }
    std::ranges::sort(edges);
    std::ranges::sort(twins);
    std::ranges::set_difference(edges, twins, std::back_inserter(open));
    return open.size();
}

struct ParsedObj {
    std::vector<glm::dvec3> positions, normals;
    std::vector<std::array<int, 3>> faces, face_normals;

    explicit ParsedObj(const std::string& text) {
        std::istringstream in(text);
        for (std::string keyword; in >> keyword;) {
            if (keyword == "#") {
                std::getline(in, keyword);
            } else if (keyword == "f") {
                faces.emplace_back();
                face_normals.emplace_back();
                for (int i = 0; i < 3; ++i) (in >> faces.back()[i]).ignore(2) >> face_normals.back()[i];
            } else {
                glm::dvec3& vector = (keyword == "v" ? positions : normals).emplace_back();
                in >> vector.x >> vector.y >> vector.z;
            }
        }
    }
};

TEST(ObjExport, IsWeldedAcrossChunksWithNineDigits) {
    const Terrain terrain = test::grid_terrain(test::sample_surface(7001, 10, tilted_plane));
    ASSERT_GT(terrain.geometry.chunks.size(), 1);
    const ParsedObj obj(exported(write_obj, terrain));
    EXPECT_EQ(obj.positions.size(), 7001 * 10);
    EXPECT_EQ(obj.faces, obj.face_normals);

    const std::vector<Triangle> stored = list_triangles(terrain.geometry);
    ASSERT_EQ(obj.faces.size(), stored.size());
    for (std::size_t i = 0; i < stored.size(); i += 37) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const Vertex& vertex = terrain.geometry.vertices[stored[i][corner]];
            const int index = obj.faces[i][corner] - 1;
            ASSERT_LT(glm::distance(obj.positions.at(index), to_metres(terrain.geometry.lattice, vertex.position)),
                      1e-9);
            ASSERT_EQ(glm::vec3(obj.normals.at(index)), decode_normal(vertex.normal));
        }
    }
}

TEST(ObjExport, ABaseClosesItAndKeepsItsCreases) {
    Terrain terrain = test::grid_terrain(test::hills(9, 7));
    EXPECT_EQ(open_edges(ParsedObj(exported(write_obj, terrain)).faces), 2 * (8 + 6));
    add_base(terrain.geometry, 0.01);
    const ParsedObj obj(exported(write_obj, terrain));
    EXPECT_EQ(open_edges(obj.faces), 0);
    EXPECT_GT(obj.normals.size(), obj.positions.size());
}

TEST(StlExport, WithABaseIsAClosedOutwardSolidInMillimetresWithZUp) {
    Terrain terrain = test::grid_terrain(test::sample_surface(11, 7, tilted_plane));
    add_base(terrain.geometry, 0.05);
    const std::string bytes = exported(write_stl, terrain);
    EXPECT_FALSE(bytes.starts_with("solid")) << "readers would take it for text";
    std::uint32_t count = 0;
    std::memcpy(&count, &bytes[80], sizeof count);
    ASSERT_EQ(count, triangle_count(terrain.geometry));
    ASSERT_EQ(bytes.size(), 84 + 50 * count);

    std::vector<std::array<std::array<float, 3>, 3>> faces(count);
    double volume = 0;
    for (std::size_t i = 0; i < count; ++i) {
        std::array<glm::vec3, 4> facet;
        std::memcpy(static_cast<void*>(&facet), &bytes[84 + 50 * i], sizeof facet);
        std::memcpy(&faces[i], &bytes[96 + 50 * i], sizeof faces[i]);
        const auto [normal, a, b, c] = facet;
        ASSERT_NEAR(glm::dot(normal, glm::normalize(glm::cross(b - a, c - a))), 1, 1e-5);
        volume += glm::dot(glm::dvec3(a), glm::cross(glm::dvec3(b), glm::dvec3(c))) / 6;
        if (a.z > 0) {
            ASSERT_NEAR(a.z, 1000 * tilted_plane(a.x / 1000, -a.y / 1000), 0.01);
        }
    }
    EXPECT_EQ(open_edges(faces), 0);
    EXPECT_NEAR(volume, 1000.0 * 600 * 250, 1000.0 * 600 * 0.01);
}

TEST(CsvExport, HasOneRowAnInstance) {
    Terrain terrain;
    EXPECT_EQ(exported(write_csv, terrain), "x,y,z,qx,qy,qz,qw,scale,r,g,b\n");
    terrain.grass.roots = {{-0.5F, 0, -0.25F}, {0.5F, 0.1F, 0.25F}};
    terrain.grass.scale_range = {0.8F, 1.2F};
    terrain.grass.instances = {{{0, 65535, 65535}, 0, {0, 0}, {1, 128, 255}, 255},
                               {{65535, 0, 0}, 16384, {0, 0}, {0, 0, 0}, 0}};
    EXPECT_EQ(exported(write_csv, terrain),
              "x,y,z,qx,qy,qz,qw,scale,r,g,b\n"
              "-0.5,0.1,0.25,0,0,0,1,1.2,1,128,255\n"
              "0.5,0,-0.25,0,0.70710677,0,0.70710677,0.8,0,0,0\n");
}

TEST(PngExport, KeepsEveryPixelAndDropsAnUnusedAlpha) {
    for (const std::uint8_t alpha : {255, 7}) {
        const Image image{1, 2, {{1, 2, 3, 255}, {4, 5, 6, alpha}}};
        const std::string bytes = exported(write_png, image);
        int width = 0, height = 0, channels = 0;
        const std::unique_ptr<stbi_uc, void (*)(void*)> read(
            stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                                  &width, &height, &channels, 4),
            stbi_image_free);
        ASSERT_EQ(std::pair(width, height), std::pair(1, 2));
        EXPECT_EQ(channels, alpha == 255 ? 3 : 4);
        EXPECT_EQ(std::memcmp(read.get(), image.pixels.data(), 8), 0);
    }
}

Texture even_map(const Rgba8& pixel, TextureFormat format) {
    return compress_texture({Image{4, 4, std::vector<Rgba8>(16, pixel)}}, format);
}

TEST(MapExport, NormalsHaveGreenTowardsThePicturesTop) {
    Terrain terrain;
    EXPECT_THROW(normal_map_image(terrain), Error);
    terrain.maps.normal = even_map({128, 128 - 76, 0, 255}, TextureFormat::bc5);  // (0, 0.8, -0.6)
    EXPECT_EQ(normal_map_image(terrain).at(1, 2), (Rgba8{128, 204, 230, 255}));
}

TEST(MapExport, WeightsSumTo255AndUseAlphaOnlyForAFourthLayer) {
    Terrain terrain;
    EXPECT_THROW(weight_map_image(terrain), Error);
    terrain.layers.resize(4);
    terrain.maps.weights = even_map({170, 85, 0, 102}, TextureFormat::bc3);
    const Rgba8 four = weight_map_image(terrain).at(0, 0);
    EXPECT_EQ(four[0] + four[1] + four[2] + four[3], 255);
    EXPECT_NEAR(four[0], 102, 2);
    EXPECT_NEAR(four[3], 102, 2);

    terrain.layers.resize(3);
    terrain.maps.weights = even_map({0, 255, 0, 0}, TextureFormat::bc3);
    EXPECT_EQ(weight_map_image(terrain).at(0, 0), (Rgba8{0, 255, 0, 255}));
}

}  // namespace
}  // namespace terrabake
