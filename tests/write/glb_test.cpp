#include <gtest/gtest.h>
#include <tiny_gltf.h>

#include <cstring>
#include <glm/geometric.hpp>
#include <sstream>

#include "core/colour.h"
#include "core/grass_pose.h"
#include "core/shading_constants.h"
#include "grass/grass.h"
#include "mesh/base.h"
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
    ASSERT_EQ(merged_positions.size(), 20 * grass.vertices.size());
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

}  // namespace
}  // namespace terrabake
