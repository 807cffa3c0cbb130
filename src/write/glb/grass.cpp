#include <cstdint>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "core/colour.h"
#include "core/grass_pose.h"
#include "core/shading_constants.h"
#include "tbk/picture/block_codec.h"
#include "write/glb/parts.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

// Copies of the tuft as one mesh.
struct TuftMesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> coordinates;
    std::vector<std::uint32_t> indices;

    void append(const Grass& grass, const GrassPose& pose) {
        for (const std::uint16_t index : grass.indices) {
            indices.push_back(static_cast<std::uint32_t>(positions.size()) + index);
        }
        for (const GrassVertex& vertex : grass.vertices) {
            positions.push_back(pose.position + pose.rotation * (pose.scale * glm::make_vec3(vertex.position.data())));
            const glm::vec3 normal = glm::make_vec3(vertex.normal.data());
            normals.push_back(pose.rotation * (glm::length(normal) > 0 ? glm::normalize(normal) : glm::vec3(0, 1, 0)));
            coordinates.push_back(glm::make_vec2(vertex.uv.data()));
        }
    }

    /// For a material that is single-sided. A model on a table is seen from above, so that is where the faces look.
    void wind_upward() {
        for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
            const glm::vec3& first = positions[indices[i]];
            const glm::vec3 across = glm::cross(positions[indices[i + 1]] - first, positions[indices[i + 2]] - first);
            if (across.y < 0) std::swap(indices[i + 1], indices[i + 2]);
        }
    }

    void add_backs(std::size_t index_count) {
        for (std::size_t i = 0; i + 2 < index_count; i += 3) {
            indices.insert(indices.end(), {indices[i], indices[i + 2], indices[i + 1]});
        }
    }
};

// The instances' colours, which multiply the texture.
struct TuftTints {
    glm::vec3 mean;
    std::vector<glm::vec3> each;
};

// As in the viewer, a tuft takes on some of the turf's colour, so that it melts into the ground.
TuftTints tuft_tints(const Terrain& terrain) {
    const Grass& grass = terrain.grass;
    const auto linear = [](const auto& bytes) {
        return glm::vec3(linear_of_byte(bytes[0]), linear_of_byte(bytes[1]), linear_of_byte(bytes[2]));
    };
    glm::vec3 turf = shading_constants(terrain).turf;
    if (const std::size_t levels = grass.texture.levels.size(); levels > 0) {
        turf /= glm::max(linear(decompress_level(grass.texture, levels - 1).at(0, 0)), 1e-3F);
    }
    const Shader shader(terrain);
    TuftTints tints;
    glm::dvec3 sum(0);
    for (const GrassInstance& instance : grass.instances) {
        sum += tints.each.emplace_back(shader.tuft_albedo(glm::clamp(turf, 0.0F, 1.0F), linear(instance.colour), 0.5F));
    }
    tints.mean = glm::clamp(sum / static_cast<double>(tints.each.size()), 1e-6, 1.0);
    return tints;
}

// glTF lights the back of a card as if it faced the ground. Part of the colour is emitted, as light that came through.
tinygltf::Primitive add_tufts(GltfBuilder& gltf, const Grass& grass, const TuftMesh& mesh, const glm::vec3& factor,
                              const glm::vec3& mean_tint, bool plain) {
    constexpr float translucency = 0.35F;
    tinygltf::Primitive primitive;
    primitive.indices = gltf.add_indices(mesh.indices);
    primitive.attributes = {{"POSITION", gltf.add_positions(mesh.positions)},
                            {"NORMAL", gltf.add_vectors(mesh.normals)}};
    tinygltf::Material material = matte_material("grass", (1 - translucency) * factor);
    material.emissiveFactor = {translucency * mean_tint.r, translucency * mean_tint.g, translucency * mean_tint.b};
    material.doubleSided = !plain;
    if (!grass.texture.levels.empty()) {
        primitive.attributes["TEXCOORD_0"] = gltf.add_vectors(mesh.coordinates);
        material.alphaMode = "MASK";
        material.emissiveTexture.index =
            gltf.add_texture("grass", level_within(grass.texture, plain_texture_limit), GltfBuilder::Codec::png);
        material.pbrMetallicRoughness.baseColorTexture.index = material.emissiveTexture.index;
    }
    primitive.material = gltf.add_material(std::move(material));
    return primitive;
}

}  // namespace

void add_instanced_grass(GltfBuilder& gltf, const Terrain& terrain) {
    const Grass& grass = terrain.grass;
    if (grass.instances.empty() || grass.indices.empty()) return;
    std::vector<glm::vec3> translations;
    std::vector<glm::vec4> rotations;
    std::vector<glm::vec3> scales;
    for (const GrassInstance& instance : grass.instances) {
        const auto [position, rotation, scale] = pose_of(grass, instance);
        translations.push_back(position);
        rotations.emplace_back(rotation.x, rotation.y, rotation.z, rotation.w);
        scales.emplace_back(scale);
    }

    // Not every viewer reads instance colours, so the material has their mean and each instance its ratio to that.
    auto [mean, colours] = tuft_tints(terrain);
    for (glm::vec3& colour : colours) colour /= mean;

    const auto attribute = [&](const auto& values) {
        return tinygltf::Value(gltf.add_vectors(values, GltfBuilder::Use::instances));
    };
    const tinygltf::Value::Object attributes{{"TRANSLATION", attribute(translations)},
                                             {"ROTATION", attribute(rotations)},
                                             {"SCALE", attribute(scales)},
                                             {"_COLOR_0", attribute(colours)}};
    const tinygltf::Value::Object instancing{{"attributes", tinygltf::Value(attributes)}};
    TuftMesh tuft;
    tuft.append(grass, {glm::vec3(0), glm::quat(1, 0, 0, 0), 1});
    gltf.add_node("grass", {add_tufts(gltf, grass, tuft, mean, mean, false)},
                  {{"EXT_mesh_gpu_instancing", tinygltf::Value(instancing)}});
}

void add_merged_grass(GltfBuilder& gltf, const Terrain& terrain, std::size_t tufts, std::size_t backed) {
    const Grass& grass = terrain.grass;
    if (tufts == 0 || grass.indices.empty()) return;
    const TuftTints tints = tuft_tints(terrain);
    TuftMesh mesh;
    std::vector<glm::vec3> colours;
    for (std::size_t i = 0; i < tufts; ++i) {
        mesh.append(grass, pose_of(grass, grass.instances[i]));
        colours.insert(colours.end(), grass.vertices.size(), tints.each[i]);
    }
    mesh.wind_upward();
    mesh.add_backs(backed * grass.indices.size());
    tinygltf::Primitive primitive = add_tufts(gltf, grass, mesh, glm::vec3(1), tints.mean, true);
    primitive.attributes["COLOR_0"] = gltf.add_vectors(colours);
    gltf.add_node("grass", {primitive});
}

}  // namespace terrabake
