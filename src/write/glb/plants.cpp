// Grass and species: instanced, or merged into plain meshes.
#include <fmt/format.h>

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
#include "core/units.h"
#include "tbk/picture/block_codec.h"
#include "write/glb/parts.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

/// Between a leaf and its back.
double leaf_gap(const GltfMesh& plant) {
    double reach = 0;
    for (const glm::dvec3& position : plant.positions) reach = std::max(reach, glm::length(position));
    return 1e-3 * reach;
}

glm::dvec3 front_of_face(const GltfMesh& mesh, std::size_t first_index) {
    const auto corner = [&](std::size_t i) { return mesh.positions[mesh.indices[first_index + i]]; };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0));
}

/// A double-sided material would turn the normals of a leaf's back towards the ground, and make it black. So a back is
/// a face of its own with the front's normals, and a hair behind it, since a path tracer draws both.
void add_leaf_backs(GltfMesh& mesh, std::size_t index_count, double gap) {
    if (index_count == 0) return;
    const std::size_t count = mesh.positions.size();
    std::vector<glm::dvec3> fronts(std::ranges::max(std::span(mesh.indices).first(index_count)) + 1);
    for (std::size_t i = 0; i + 2 < index_count; i += 3) {
        const glm::dvec3 front = front_of_face(mesh, i);
        for (const std::uint32_t vertex : {mesh.indices[i], mesh.indices[i + 2], mesh.indices[i + 1]}) {
            fronts[vertex] += front;
            mesh.indices.push_back(static_cast<std::uint32_t>(count) + vertex);
        }
    }
    mesh.for_each_attribute([&](auto& values) {
        values.resize(count + fronts.size());
        std::copy_n(values.data(), fronts.size(), values.data() + count);
    });
    for (std::size_t i = 0; i < fronts.size(); ++i)
        mesh.positions[count + i] -= gap * glm::dvec3(unit_or_up(fronts[i]));
}

void add_leaf_backs(GltfMesh& plant) {
    add_leaf_backs(plant, plant.indices.size(), leaf_gap(plant));
}

/// Copies of a mesh as one, with their colours on their vertices.
GltfMesh merge_instances(const GltfMesh& plant, std::span<const GltfInstance> instances) {
    GltfMesh merged{.material = plant.material};
    for (const GltfInstance& instance : instances) {
        for (const std::uint32_t index : plant.indices) {
            merged.indices.push_back(static_cast<std::uint32_t>(merged.positions.size()) + index);
        }
        for (std::size_t i = 0; i < plant.positions.size(); ++i) {
            const glm::vec3 offset = instance.rotation * (instance.scale * glm::vec3(plant.positions[i]));
            merged.positions.push_back(instance.position + glm::dvec3(offset));
            merged.normals.push_back(instance.rotation * plant.normals[i]);
            merged.colours.push_back(instance.colour * (plant.colours.empty() ? glm::vec3(1) : plant.colours[i]));
        }
        merged.coordinates.insert(merged.coordinates.end(), plant.coordinates.begin(), plant.coordinates.end());
    }
    return merged;
}

glm::vec3 linear_of_bytes(const auto& bytes) {
    return {linear_of_byte(bytes[0]), linear_of_byte(bytes[1]), linear_of_byte(bytes[2])};
}

std::vector<GltfInstance> posed_instances(const Grass& ranges, std::span<const GrassInstance> table) {
    std::vector<GltfInstance> instances;
    for (const GrassInstance& instance : table) {
        const auto [position, rotation, scale] = pose_of(ranges, instance);
        instances.push_back({position, rotation, scale, linear_of_bytes(instance.colour)});
    }
    return instances;
}

/// Not every viewer reads instance colours, so the material gets their mean, and each keeps its ratio to that.
glm::vec3 take_mean_colour(std::vector<GltfInstance>& instances) {
    glm::dvec3 sum(0);
    for (const GltfInstance& instance : instances) sum += instance.colour;
    const glm::vec3 mean = glm::clamp(sum / static_cast<double>(instances.size()), 1e-6, 1.0);
    for (GltfInstance& instance : instances) instance.colour /= mean;
    return mean;
}

/// As in the viewer, a tuft takes on some of the turf's colour, so that it melts into the ground.
std::vector<GltfInstance> tuft_instances(const Terrain& terrain, std::size_t count) {
    const Grass& grass = terrain.grass;
    glm::vec3 turf = shading_constants(terrain).turf;
    if (const std::size_t levels = grass.texture.levels.size(); levels > 0) {
        turf /= glm::max(linear_of_bytes(decompress_level(grass.texture, levels - 1).at(0, 0)), 1e-3F);
    }
    const Shader shader(terrain);
    std::vector<GltfInstance> tufts = posed_instances(grass, std::span(grass.instances).first(count));
    for (GltfInstance& tuft : tufts) tuft.colour = shader.tuft_albedo(glm::clamp(turf, 0.0F, 1.0F), tuft.colour, 0.5F);
    return tufts;
}

/// Adds its material.
GltfMesh tuft_mesh(GltfBuilder& gltf, const Grass& grass, const glm::vec3& colour) {
    const bool has_texture = !grass.texture.levels.empty();
    GltfMesh mesh{.indices{grass.indices.begin(), grass.indices.end()}};
    for (const GrassVertex& vertex : grass.vertices) {
        mesh.positions.emplace_back(glm::make_vec3(vertex.position.data()));
        mesh.normals.push_back(unit_or_up(glm::make_vec3(vertex.normal.data())));
        if (has_texture) mesh.coordinates.push_back(glm::make_vec2(vertex.uv.data()));
    }
    tinygltf::Material material = matte_material("grass", colour);
    if (has_texture) {
        material.alphaMode = "MASK";
        material.pbrMetallicRoughness.baseColorTexture.index = gltf.add_common_texture(
            "grass", "grass", grass.texture, plain_texture_limit, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE);
    }
    mesh.material = gltf.add_material(std::move(material));
    return mesh;
}

std::size_t triangles_with_backs(const std::vector<SpeciesPart>& parts, bool is_plain) {
    std::size_t count = 0;
    for (const SpeciesPart& part : parts) count += part.indices.size() / 3 * (part.is_foliage || is_plain ? 2 : 1);
    return count;
}

/// glTF has no levels of detail: the finest that a viewer can draw everywhere at once, short of cards that turn.
const std::vector<SpeciesPart>& exported_level(const Species& species, std::size_t most_triangles) {
    std::size_t level = 0;
    while (level + 1 < species.levels.size() &&
           triangles_with_backs(species.levels[level], false) * species.instances.size() > most_triangles &&
           std::ranges::none_of(species.levels[level + 1], &SpeciesPart::faces_eye)) {
        ++level;
    }
    return species.levels[level];
}

/// Adds their materials, which in a plain file are all single-sided. `number` is the species' in its terrain.
std::vector<GltfMesh> species_meshes(GltfBuilder& gltf, const Species& species, std::size_t number,
                                     const std::vector<SpeciesPart>& parts, const glm::vec3& colour, bool is_plain) {
    std::map<int, int> textures;
    std::vector<GltfMesh> meshes;
    for (const SpeciesPart& part : parts) {
        if (part.indices.empty()) continue;
        GltfMesh& mesh = meshes.emplace_back(GltfMesh{.indices = part.indices});
        for (const SpeciesVertex& vertex : part.vertices) {
            mesh.positions.emplace_back(glm::make_vec3(vertex.position.data()));
            mesh.normals.push_back(unit_or_up(glm::make_vec3(vertex.normal.data())));
            if (part.texture >= 0) mesh.coordinates.push_back(glm::make_vec2(vertex.uv.data()));
            mesh.colours.push_back(linear_of_bytes(vertex.colour) * (1 + vertex.colour[3] / 255.0F) / 2.0F);
        }
        if (part.is_foliage || is_plain) add_leaf_backs(mesh);
        tinygltf::Material material = matte_material(species.name, colour);
        material.doubleSided = !part.is_foliage && !is_plain;
        if (part.texture >= 0) {
            const Texture& texture = species.textures[part.texture];
            if (!textures.contains(part.texture)) {
                textures[part.texture] = gltf.add_common_texture(
                    species.name, fmt::format("species-{}-{}", number, part.texture), texture,
                    is_plain ? plain_texture_limit : most_texture_side, TINYGLTF_TEXTURE_WRAP_REPEAT);
            }
            if (texture.format == TextureFormat::bc3_srgb) material.alphaMode = "MASK";
            material.pbrMetallicRoughness.baseColorTexture.index = textures[part.texture];
        }
        mesh.material = gltf.add_material(std::move(material));
    }
    return meshes;
}

std::vector<GltfInstance> species_instances(const Species& species, std::size_t count) {
    return posed_instances({.roots = species.roots, .scale_range = species.scale_range},
                           std::span(species.instances).first(count));
}

}  // namespace

void add_one_tuft(GltfBuilder& gltf, const Grass& grass) {
    if (grass.indices.empty()) return;
    GltfMesh tuft = tuft_mesh(gltf, grass, glm::vec3(1));
    add_leaf_backs(tuft);
    gltf.start_node("grass");
    gltf.add_mesh(std::move(tuft));
}

void add_one_plant(GltfBuilder& gltf, const Species& species, std::size_t level) {
    gltf.start_node(species.name);
    for (GltfMesh& mesh : species_meshes(gltf, species, 0, species.levels.at(level), glm::vec3(1), false)) {
        gltf.add_mesh(std::move(mesh));
    }
}

void add_instanced_grass(GltfBuilder& gltf, const Terrain& terrain) {
    const Grass& grass = terrain.grass;
    if (grass.instances.empty() || grass.indices.empty()) return;
    std::vector<GltfInstance> tufts = tuft_instances(terrain, grass.instances.size());
    GltfMesh tuft = tuft_mesh(gltf, grass, take_mean_colour(tufts));
    add_leaf_backs(tuft);
    gltf.add_instanced("grass", {std::move(tuft)}, std::move(tufts));
}

void add_instanced_species(GltfBuilder& gltf, const Terrain& terrain, std::size_t most_triangles) {
    for (std::size_t number = 0; number < terrain.scatter.size(); ++number) {
        const Species& species = terrain.scatter[number];
        if (species.instances.empty()) continue;
        std::vector<GltfInstance> plants = species_instances(species, species.instances.size());
        std::vector<GltfMesh> meshes = species_meshes(gltf, species, number, exported_level(species, most_triangles),
                                                      take_mean_colour(plants), false);
        gltf.add_instanced(species.name, std::move(meshes), std::move(plants));
    }
}

void add_merged_grass(GltfBuilder& gltf, const Terrain& terrain, std::size_t tufts, std::size_t backed) {
    const Grass& grass = terrain.grass;
    if (tufts == 0 || grass.indices.empty()) return;
    const GltfMesh tuft = tuft_mesh(gltf, grass, glm::vec3(1));
    GltfMesh mesh = merge_instances(tuft, tuft_instances(terrain, tufts));
    // A model on a table is seen from above, so that is where the faces look.
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
        if (front_of_face(mesh, i).y < 0) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    }
    add_leaf_backs(mesh, backed * grass.indices.size(), leaf_gap(tuft) * grass.scale_range[1]);
    gltf.start_node("grass");
    gltf.add_mesh(std::move(mesh));
}

std::size_t add_merged_species(GltfBuilder& gltf, const Terrain& terrain, std::size_t room, Remarks& remarks) {
    const auto triangles_of = [](const Species& species) {
        return triangles_with_backs(exported_level(species, 0), true);
    };
    std::uint64_t wanted = 0;
    for (const Species& species : terrain.scatter) wanted += triangles_of(species) * species.instances.size();
    if (wanted == 0) return room;

    const std::uint64_t given = std::min<std::uint64_t>(room, wanted);
    std::string losses;
    for (std::size_t number = 0; number < terrain.scatter.size(); ++number) {
        const Species& species = terrain.scatter[number];
        const auto count = static_cast<std::size_t>(species.instances.size() * given / wanted);
        if (count < species.instances.size()) {
            losses += fmt::format("{}{} of {} {}", losses.empty() ? "" : ", ", format_count(count),
                                  format_count(species.instances.size()), species.name);
        }
        if (count == 0) continue;
        const std::vector<GltfInstance> plants = species_instances(species, count);
        gltf.start_node(species.name);
        for (const GltfMesh& mesh :
             species_meshes(gltf, species, number, exported_level(species, 0), glm::vec3(1), true)) {
            gltf.add_mesh(merge_instances(mesh, plants));
        }
        room -= count * triangles_of(species);
    }
    if (!losses.empty()) {
        remarks.warnings.push_back(
            fmt::format("a plain GLB has no room for all trees, bushes and boulders, and has {}; leave --glb-plain out "
                        "to have them",
                        losses));
    }
    return room;
}

}  // namespace terrabake
