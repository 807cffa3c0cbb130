#include <algorithm>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <utility>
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

tinygltf::ExtensionMap add_instance_table(GltfBuilder& gltf, const Grass& ranges,
                                          const std::vector<GrassInstance>& instances, const TuftTints& tints) {
    std::vector<glm::vec3> translations;
    std::vector<glm::vec4> rotations;
    std::vector<glm::vec3> scales;
    for (const GrassInstance& instance : instances) {
        const auto [position, rotation, scale] = pose_of(ranges, instance);
        translations.push_back(position);
        rotations.emplace_back(rotation.x, rotation.y, rotation.z, rotation.w);
        scales.emplace_back(scale);
    }

    // Not every viewer reads instance colours, so the material has their mean and each instance its ratio to that.
    auto [mean, colours] = tints;
    for (glm::vec3& colour : colours) colour /= mean;

    const auto attribute = [&](const auto& values) {
        return tinygltf::Value(gltf.add_vectors(values, GltfBuilder::Use::instances));
    };
    const tinygltf::Value::Object attributes{{"TRANSLATION", attribute(translations)},
                                             {"ROTATION", attribute(rotations)},
                                             {"SCALE", attribute(scales)},
                                             {"_COLOR_0", attribute(colours)}};
    const tinygltf::Value::Object instancing{{"attributes", tinygltf::Value(attributes)}};
    return {{"EXT_mesh_gpu_instancing", tinygltf::Value(instancing)}};
}

/// glTF has no levels of detail: the finest that a viewer can draw everywhere at once, short of cards that turn.
const std::vector<SpeciesPart>& exported_level(const Species& species) {
    constexpr std::size_t most_triangles = 3'000'000;
    const auto triangles = [&](std::size_t level) {
        std::size_t count = 0;
        for (const SpeciesPart& part : species.levels[level]) count += part.indices.size() / 3;
        return count * species.instances.size();
    };
    std::size_t level = 0;
    while (level + 1 < species.levels.size() && triangles(level) > most_triangles &&
           std::ranges::none_of(species.levels[level + 1], &SpeciesPart::faces_eye)) {
        ++level;
    }
    return species.levels[level];
}

}  // namespace

void add_instanced_grass(GltfBuilder& gltf, const Terrain& terrain) {
    const Grass& grass = terrain.grass;
    if (grass.instances.empty() || grass.indices.empty()) return;
    const TuftTints tints = tuft_tints(terrain);
    tinygltf::ExtensionMap table = add_instance_table(gltf, grass, grass.instances, tints);
    TuftMesh tuft;
    tuft.append(grass, {glm::vec3(0), glm::quat(1, 0, 0, 0), 1});
    gltf.add_node("grass", {add_tufts(gltf, grass, tuft, tints.mean, tints.mean, false)}, std::move(table));
}

void add_instanced_species(GltfBuilder& gltf, const Species& species) {
    if (species.instances.empty()) return;
    TuftTints tints;
    glm::dvec3 sum(0);
    for (const GrassInstance& plant : species.instances) {
        sum += tints.each.emplace_back(linear_with_alpha({plant.colour[0], plant.colour[1], plant.colour[2], 255}));
    }
    tints.mean = glm::clamp(sum / static_cast<double>(tints.each.size()), 1e-6, 1.0);

    std::map<int, int> textures;
    std::vector<tinygltf::Primitive> primitives;
    for (const SpeciesPart& part : exported_level(species)) {
        if (part.indices.empty()) continue;
        TuftMesh mesh;
        std::vector<glm::vec3> colours;
        for (const SpeciesVertex& vertex : part.vertices) {
            mesh.positions.push_back(glm::make_vec3(vertex.position.data()));
            mesh.normals.push_back(unit_or_up(glm::make_vec3(vertex.normal.data())));
            mesh.coordinates.push_back(glm::make_vec2(vertex.uv.data()));
            const glm::vec4 colour = linear_with_alpha(vertex.colour);
            colours.push_back(glm::vec3(colour) * (1 + colour.a) / 2.0F);
        }
        // A double-sided material would turn the normals of a leaf's back into the crown.
        mesh.indices = part.indices;
        if (part.is_foliage) mesh.add_backs(part.indices.size());
        tinygltf::Material material = matte_material(species.name, tints.mean);
        material.doubleSided = !part.is_foliage;
        tinygltf::Primitive& primitive = primitives.emplace_back();
        primitive.indices = gltf.add_indices(mesh.indices);
        primitive.attributes = {{"POSITION", gltf.add_positions(mesh.positions)},
                                {"NORMAL", gltf.add_vectors(mesh.normals)},
                                {"COLOR_0", gltf.add_vectors(colours)}};
        if (part.texture >= 0) {
            const Texture& texture = species.textures[part.texture];
            if (!textures.contains(part.texture)) {
                textures[part.texture] = gltf.add_texture(species.name, decompress_level(texture, 0),
                                                          GltfBuilder::Codec::png, TINYGLTF_TEXTURE_WRAP_REPEAT);
            }
            if (texture.format == TextureFormat::bc3_srgb) material.alphaMode = "MASK";
            material.pbrMetallicRoughness.baseColorTexture.index = textures[part.texture];
            primitive.attributes["TEXCOORD_0"] = gltf.add_vectors(mesh.coordinates);
        }
        primitive.material = gltf.add_material(std::move(material));
    }
    if (primitives.empty()) return;
    const Grass ranges{.roots = species.roots, .scale_range = species.scale_range};
    gltf.add_node(species.name, std::move(primitives), add_instance_table(gltf, ranges, species.instances, tints));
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
