#include <gtest/gtest.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <glm/geometric.hpp>
#include <sstream>

#include "core/colour.h"
#include "core/grass_pose.h"
#include "core/shading_constants.h"
#include "mesh/base.h"
#include "preview/overlaid.h"
#include "scatter/grass/grass.h"
#include "support/surfaces.h"
#include "support/terrains.h"
#include "tbk/picture/block_codec.h"
#include "terrabake/error.h"
#include "write/exports.h"

namespace terrabake {
namespace {

struct LoadedGlb : tinygltf::Model {
    Remarks remarks;

    LoadedGlb(const Terrain& terrain, bool plain) {
        std::ostringstream out;
        write_glb(out, terrain, plain, remarks);
        std::string error, warning;
        if (!tinygltf::TinyGLTF().LoadBinaryFromMemory(
                this, &error, &warning, reinterpret_cast<const unsigned char*>(out.view().data()), out.view().size())) {
            throw std::runtime_error(error);
        }
    }

    template <class Value>
    std::vector<Value> read(int accessor) const {
        const tinygltf::BufferView& view = bufferViews.at(accessors.at(accessor).bufferView);
        std::vector<Value> values(view.byteLength / sizeof(Value));
        std::memcpy(values.data(), &buffers[0].data[view.byteOffset], values.size() * sizeof(Value));
        return values;
    }

    const std::vector<tinygltf::Primitive>& part(const std::string& name) const {
        return meshes.at(std::ranges::find(meshes, name, &tinygltf::Mesh::name) - meshes.begin()).primitives;
    }

    int colour_texture(const tinygltf::Primitive& primitive) const {
        return materials.at(primitive.material).pbrMetallicRoughness.baseColorTexture.index;
    }

    std::size_t triangles() const {
        std::size_t count = 0;
        for (const tinygltf::Mesh& mesh : meshes) {
            for (const tinygltf::Primitive& primitive : mesh.primitives)
                count += accessors.at(primitive.indices).count / 3;
        }
        return count;
    }

    glm::vec3 texel(int texture, const glm::vec2& uv) const {
        const tinygltf::Image& image = images.at(textures.at(texture).source);
        const int at = 4 * (static_cast<int>(uv.y * image.height) * image.width + static_cast<int>(uv.x * image.width));
        return glm::vec3(image.image.at(at), image.image.at(at + 1), image.image.at(at + 2)) / 255.0F;
    }
};

// A narrow strip, which keeps its textures small.
Terrain grassy_strip(std::size_t tufts) {
    Terrain terrain =
        test::grid_terrain(test::sample_surface(33, 5, [](double x, double z) { return 0.2 + 0.3 * x - 0.2 * z; }));
    Remarks remarks;
    terrain.grass = grow_grass(
        terrain, [](auto, auto) { return 1.0F; }, {.count = tufts}, {}, remarks);
    return terrain;
}

TEST(GlbExport, TheNormalTextureRebuildsTheMapsNormal) {
    Terrain terrain = grassy_strip(0);
    const auto map = [](const Rgba8& pixel, TextureFormat format) {
        return compress_texture({Image{4, 4, std::vector<Rgba8>(16, pixel)}}, format);
    };
    terrain.maps = {map({128 + 20, 128 - 30, 0, 0}, TextureFormat::bc5), map({255, 0, 0, 0}, TextureFormat::bc4),
                    map({255, 0, 0, 0}, TextureFormat::bc3)};
    terrain.vertex_weights.clear();
    const LoadedGlb glb(terrain, false);
    const tinygltf::Primitive& surface = glb.meshes.at(0).primitives.at(0);
    const glm::vec3 normal = glb.read<glm::vec3>(surface.attributes.at("NORMAL"))[0];
    const glm::vec4 tangent = glb.read<glm::vec4>(surface.attributes.at("TANGENT"))[0];
    const glm::vec3 local = glb.texel(glb.materials[surface.material].normalTexture.index, {0.5, 0.5}) * 2.0F - 1.0F;

    const glm::vec3 rebuilt =
        local.x * glm::vec3(tangent) + local.y * tangent.w * glm::cross(normal, glm::vec3(tangent)) + local.z * normal;
    EXPECT_NEAR(rebuilt.x, 20 / 127.0, 0.02);
    EXPECT_NEAR(rebuilt.z, -30 / 127.0, 0.02);
}

TEST(GlbExport, TheColourTextureLiesTheRightWayRound) {
    Terrain terrain = grassy_strip(0);
    terrain.layers = {{.tint{0.5F, 0, 0}}, {.tint{0, 0, 0.5F}}};
    const auto is_blue = [](const glm::vec3& position) { return position.x > 0.01F && position.z < -0.01F; };
    for (std::size_t i = 0; i < terrain.vertex_weights.size(); ++i) {
        if (is_blue(to_metres(terrain.geometry.lattice, terrain.geometry.vertices[i].position))) {
            terrain.vertex_weights[i] = {0, 255, 0, 0};
        }
    }
    const LoadedGlb glb(terrain, false);
    const tinygltf::Primitive& surface = glb.meshes.at(0).primitives.at(0);
    const auto positions = glb.read<glm::vec3>(surface.attributes.at("POSITION"));
    const auto coordinates = glb.read<glm::vec2>(surface.attributes.at("TEXCOORD_0"));
    const int texture = glb.materials[surface.material].pbrMetallicRoughness.baseColorTexture.index;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const glm::vec3 colour = glb.texel(texture, coordinates[i] * 0.9999F);
        ASSERT_NEAR(is_blue(positions[i]) ? colour.b : colour.r, linear_to_srgb(0.5F), 0.06);
    }
}

TEST(GlbExport, InstancesAndMergedGrassAgreeWithTheTable) {
    Terrain terrain = grassy_strip(20);
    terrain.turf_colour = {0, 0, 0};
    const float own_share = glm::dot(ShadingConstants{}.tuft_colour, glm::vec2(0.5));
    const Grass& grass = terrain.grass;
    const LoadedGlb instanced(terrain, false);
    const LoadedGlb plain(terrain, true);
    EXPECT_EQ(instanced.extensionsUsed, std::vector<std::string>{"EXT_mesh_gpu_instancing"});
    EXPECT_TRUE(plain.extensionsUsed.empty());

    const tinygltf::Value& table = instanced.nodes.at(1).extensions.at("EXT_mesh_gpu_instancing").Get("attributes");
    const auto column = [&](const char* name) { return table.Get(name).GetNumberAsInt(); };
    const tinygltf::Primitive& tuft = instanced.meshes.at(1).primitives.at(0);
    const tinygltf::Primitive& merged = plain.meshes.at(1).primitives.at(0);
    const auto merged_positions = plain.read<glm::vec3>(merged.attributes.at("POSITION"));
    ASSERT_EQ(merged_positions.size(), 2 * 20 * grass.vertices.size());
    EXPECT_EQ(plain.materials[merged.material].alphaMode, "MASK");

    const glm::vec3 corner = instanced.read<glm::vec3>(tuft.attributes.at("POSITION")).at(1);
    const double mean_green = instanced.materials[tuft.material].pbrMetallicRoughness.baseColorFactor[1] /
                              plain.materials[merged.material].pbrMetallicRoughness.baseColorFactor[1];
    for (std::size_t i = 0; i < 20; ++i) {
        const glm::vec3 root = instanced.read<glm::vec3>(column("TRANSLATION")).at(i);
        const glm::vec4 turn = instanced.read<glm::vec4>(column("ROTATION")).at(i);
        const glm::vec3 scale = instanced.read<glm::vec3>(column("SCALE")).at(i);
        EXPECT_EQ(root, pose_of(grass, grass.instances[i]).position);
        const glm::vec3 placed = root + glm::quat(turn.w, turn.x, turn.y, turn.z) * (scale * corner);
        EXPECT_LT(glm::distance(placed, merged_positions[i * grass.vertices.size() + 1]), 1e-6);

        const float green = own_share * srgb_to_linear(grass.instances[i].colour[1] / 255.0F);
        EXPECT_NEAR(mean_green * instanced.read<glm::vec3>(column("_COLOR_0")).at(i).g, green, 1e-4);
        EXPECT_NEAR(plain.read<glm::vec3>(merged.attributes.at("COLOR_0")).at(i * grass.vertices.size()).g, green,
                    1e-4);
    }
}

TEST(GlbExport, GrassGivesOffNoLightAndItsBacksAreLitAsItsFronts) {
    const Terrain terrain = grassy_strip(20);
    for (const bool plain : {false, true}) {
        const LoadedGlb glb(terrain, plain);
        const tinygltf::Primitive& tuft = glb.part("grass").at(0);
        const tinygltf::Material& material = glb.materials.at(tuft.material);
        EXPECT_EQ(std::ranges::count(material.emissiveFactor, 0.0), std::ssize(material.emissiveFactor));
        EXPECT_FALSE(material.doubleSided);
        EXPECT_EQ(glb.accessors.at(tuft.indices).count, (plain ? 40 : 2) * terrain.grass.indices.size());
        for (const glm::vec3& normal : glb.read<glm::vec3>(tuft.attributes.at("NORMAL"))) ASSERT_GT(normal.y, 0.5);
    }
}

Species one_leaf_species(const std::string& name, std::size_t instances) {
    const SpeciesPart leaf{{{.position{0, 0, 0}}, {.position{1, 0, 0}}, {.position{0, 1, 0}}}, {0, 1, 2}};
    return {.name = name, .levels{{leaf}}, .instances = std::vector<GrassInstance>(instances)};
}

TEST(GlbExport, EverySpeciesIsInstancedAndAPlainFileCountsThoseThatItLacks) {
    Terrain terrain = grassy_strip(0);
    terrain.scatter = {one_leaf_species("firs", 30), one_leaf_species("stones", 10)};
    const LoadedGlb glb(terrain, false);
    for (std::size_t i = 0; i < 2; ++i) {
        const tinygltf::Node& node = glb.nodes.at(i + 1);
        const tinygltf::Value& table = node.extensions.at("EXT_mesh_gpu_instancing").Get("attributes");
        EXPECT_EQ(node.name, terrain.scatter[i].name);
        EXPECT_EQ(glb.accessors.at(table.Get("TRANSLATION").GetNumberAsInt()).count,
                  terrain.scatter[i].instances.size());
    }
    const LoadedGlb roomy(terrain, true);
    EXPECT_EQ(roomy.triangles(), 256 + 2 * 40);
    EXPECT_TRUE(roomy.remarks.warnings.empty());

    terrain.scatter = {one_leaf_species("firs", 6000), one_leaf_species("stones", 2000)};
    const LoadedGlb full(terrain, true);
    EXPECT_EQ(full.triangles(), 10'000);
    EXPECT_NE(full.remarks.warnings.at(0).find("3,654 of 6,000 firs, 1,218 of 2,000 stones"), std::string::npos);
}

TEST(GlbExport, RainOnAKeptMeshIsAPictureThatStandsUprightOnWalls) {
    Terrain terrain = test::terrain_of({{}, {{0, 0, 0}, {4, 0, 0}, {0, 2, 0}}, {{0, 1, 2}}}, MeshKind::keep);
    terrain.layers[0] = {.kind = LayerKind::rain, .tint{0, 1, 0}, .tile_size = 1};
    const LoadedGlb glb(terrain, false);
    const tinygltf::Primitive& wall = glb.part("terrain").at(0);
    EXPECT_FALSE(wall.attributes.contains("COLOR_0"));
    const auto positions = glb.read<glm::vec3>(wall.attributes.at("POSITION"));
    const auto coordinates = glb.read<glm::vec2>(wall.attributes.at("TEXCOORD_0"));
    for (std::size_t i = 0; i < 3; ++i) {
        // Eight glyphs to a tile, on a picture of 32 by 26.
        EXPECT_FLOAT_EQ(coordinates[i].x, positions[i].x * 8 / 32);
        EXPECT_FLOAT_EQ(coordinates[i].y, positions[i].y * -8 / 26);
    }
    std::vector<float> trail;
    for (int row = 0; row < 26; ++row)
        trail.push_back(glb.texel(glb.colour_texture(wall), {0.015, (row + 0.5) / 26}).g);
    EXPECT_GT(std::ranges::max(trail), 0.9);
    EXPECT_LT(std::ranges::min(trail), 0.3);
}

TEST(GlbExport, PlainWarnsPastTenThousandTriangles) {
    EXPECT_TRUE(LoadedGlb(grassy_strip((10'000 - 256) / 5), true).remarks.warnings.empty());
    const Terrain heavy = grassy_strip((10'000 - 256) / 5 + 1);
    EXPECT_EQ(LoadedGlb(heavy, true).remarks.warnings.size(), 1);
    EXPECT_TRUE(LoadedGlb(heavy, false).remarks.warnings.empty());
}

TEST(GlbExport, RefusesMoreThanTheFormatHolds) {
    Terrain terrain = grassy_strip(2000);
    terrain.grass.vertices.resize(60'000);
    EXPECT_THROW(LoadedGlb(terrain, true), Error);
}

TEST(GlbExport, TheBaseHasItsOwnColour) {
    Terrain terrain = grassy_strip(0);
    add_base(terrain.geometry, 0.01);
    terrain.vertex_weights.resize(terrain.geometry.vertices.size(), {255, 0, 0, 0});
    terrain.base_colour = {0.25F, 0.5F, 0.75F};
    const LoadedGlb glb(terrain, false);
    const auto& base = glb.materials.at(glb.meshes.at(0).primitives.back().material).pbrMetallicRoughness;
    EXPECT_EQ(base.baseColorFactor, (std::vector{0.25, 0.5, 0.75, 1.0}));
    EXPECT_EQ(base.baseColorTexture.index, -1);
}

TEST(GlbExport, AKeptMeshHasVertexColours) {
    Terrain terrain = test::slab_terrain({{500, 0}, {250, 400, false}});
    terrain.layers[0].tint = {0.1F, 0.2F, 0.3F};
    const LoadedGlb glb(terrain, false);
    EXPECT_TRUE(glb.images.empty());
    const auto colours = glb.read<glm::vec3>(glb.meshes.at(0).primitives.at(0).attributes.at("COLOR_0"));
    ASSERT_EQ(colours.size(), 8);
    for (const glm::vec3& colour : colours) EXPECT_LT(glm::distance(colour, glm::vec3(0.1F, 0.2F, 0.3F)), 1e-3);
}

/// A sixteenth as deep, which keeps its textures small.
Terrain narrowed(Terrain terrain) {
    terrain.size[2] /= 16;
    terrain.geometry.lattice.origin[2] /= 16;
    terrain.geometry.lattice.step[2] /= 16;
    for (Chunk& chunk : terrain.geometry.chunks)
        chunk.bounds = bounds_of(terrain.geometry.lattice, terrain.geometry.vertices);
    for (WaterVertex& vertex : terrain.water.vertices) vertex.position[2] /= 16;
    return terrain;
}

TEST(GlbExport, PlainIsSingleSidedWithSmallTexturesAndGrassHasBacksWhileTheyFit) {
    Terrain terrain = grassy_strip(100);
    terrain.drape =
        mipmapped_texture(test::painted(8192, 4, [](int, int) { return test::grey(90); }), TextureFormat::bc1_srgb);
    const LoadedGlb glb(terrain, true);
    for (const tinygltf::Material& material : glb.materials) EXPECT_FALSE(material.doubleSided) << material.name;
    for (const tinygltf::Image& image : glb.images) EXPECT_LE(std::max(image.width, image.height), 4096);
    EXPECT_EQ(glb.triangles(), 256 + 2 * 500);

    terrain = grassy_strip((10'000 - 256) / 5);
    terrain.markings = test::square_label({0, 1, 0});
    terrain.markings.indices.insert(terrain.markings.indices.end(), {0, 1, 2, 0, 2, 3});
    const LoadedGlb full(terrain, true);
    EXPECT_NEAR(full.triangles(), 9'998, 2);
    EXPECT_TRUE(full.remarks.warnings.empty() && full.extensionsUsed.empty());
}

TEST(GlbExport, ALargeDrapeKeepsEveryTexel) {
    Terrain terrain = grassy_strip(0);
    terrain.layers[0].tint = {1, 0, 0};
    const auto stripes = [](int x, int y) { return y < 8 ? test::grey(x % 2 * 255) : Rgba8{}; };
    terrain.drape = mipmapped_texture(test::painted(3000, 16, stripes), TextureFormat::bc3_srgb);
    const LoadedGlb glb(terrain, false);
    const int texture = glb.colour_texture(glb.part("terrain").at(0));
    for (int x = 0; x < 3000; ++x) ASSERT_NEAR(glb.texel(texture, {(x + 0.5) / 3000, 0.2}).g, x % 2, 0.1) << x;
    EXPECT_LT(glm::distance(glb.texel(texture, {0.5, 0.8}), glm::vec3(1, 0, 0)), 0.05);
}

TEST(GlbExport, TexturesHaveNoFringeBeyondAnOutline) {
    const LoadedGlb glb(narrowed(test::red_triangle()), false);
    for (const float along : {0.4F, 0.51F, 0.99F}) {
        const glm::vec3 colour = glb.texel(glb.colour_texture(glb.part("terrain").at(0)), glm::vec2(along));
        EXPECT_LT(glm::distance(colour, glm::vec3(linear_to_srgb(0.5F), 0, 0)), 0.03);
    }
}

TEST(GlbExport, WaterIsGlossyAndContoursAreLinesOnDryLand) {
    Terrain terrain = narrowed(test::flooded_ramp());
    terrain.contours = {.spacing = 0.04F, .origin = 0.01F};
    const LoadedGlb glb(terrain, false);
    const tinygltf::Primitive& ground = glb.part("terrain").at(0);
    const int roughness = glb.materials[ground.material].pbrMetallicRoughness.metallicRoughnessTexture.index;
    EXPECT_LT(glb.texel(roughness, {0.3, 0.5}).g, 0.3);
    EXPECT_GT(glb.texel(roughness, {0.7, 0.5}).g, 0.95);
    ASSERT_EQ(glb.part("water").size(), 2);
    const glm::vec3 water = glb.texel(glb.colour_texture(glb.part("water")[0]), {0.3, 0.5});
    EXPECT_GT(water.b, 2 * water.r);
    EXPECT_LT(glm::distance(water, glb.texel(glb.colour_texture(ground), {0.3, 0.5})), 0.05);

    ASSERT_EQ(glb.part("contours").size(), 1);
    const tinygltf::Primitive& lines = glb.part("contours")[0];
    EXPECT_EQ(lines.mode, TINYGLTF_MODE_LINE);
    const auto ends = glb.read<glm::vec3>(lines.attributes.at("POSITION"));
    double length = 0;
    for (std::size_t i = 0; i < ends.size(); i += 2) {
        ASSERT_NEAR(std::abs(ends[i].y - 0.15), 0.02, 5e-4);
        length += glm::distance(ends[i], ends[i + 1]);
    }
    EXPECT_NEAR(length, 2 * terrain.size[2], 1e-4);

    const LoadedGlb plain(terrain, true);
    const int painted = plain.colour_texture(plain.part("terrain").at(0));
    EXPECT_LT(plain.texel(painted, {0.65, 0.5}).r, plain.texel(painted, {0.7, 0.5}).r - 0.08);
}

TEST(GlbExport, ALabelReadsFromLeftToRightOnBothSides) {
    Terrain terrain = grassy_strip(0);
    terrain.markings = test::square_label({0, 1, 0});
    const LoadedGlb glb(terrain, false);
    const tinygltf::Primitive& label = glb.part("markings").at(0);
    const auto positions = glb.read<glm::vec3>(label.attributes.at("POSITION"));
    const auto coordinates = glb.read<glm::vec2>(label.attributes.at("TEXCOORD_0"));
    const auto indices = glb.read<std::uint16_t>(label.indices);
    ASSERT_EQ(indices.size(), 12);
    float sides = 0;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const glm::vec3& first = positions[indices[i]];
        const float side =
            glm::sign(glm::cross(positions[indices[i + 1]] - first, positions[indices[i + 2]] - first).z);
        const glm::vec3 colour = glb.texel(glb.colour_texture(label), coordinates[indices[i]]);
        EXPECT_EQ(colour, first.x * side < 0 ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1));
        sides += side;
    }
    EXPECT_EQ(sides, 0);
}

}  // namespace
}  // namespace terrabake
