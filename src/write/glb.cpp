#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/colour.h"
#include "core/geometry.h"
#include "core/grass_pose.h"
#include "core/shading_constants.h"
#include "core/units.h"
#include "tbk/picture/block_codec.h"
#include "terrabake/error.h"
#include "write/exports.h"
#include "write/gltf_builder.h"
#include "write/preview/shading.h"
#include "write/surface_bake.h"

namespace terrabake {
namespace {

using Codec = GltfBuilder::Codec;

constexpr std::size_t plain_triangle_limit = 10'000;

tinygltf::Material matte_material(const std::string& name, const glm::vec3& colour) {
    tinygltf::Material material;
    material.name = name;
    material.pbrMetallicRoughness.baseColorFactor = {colour.r, colour.g, colour.b, 1};
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = 1;
    return material;
}

int add_surface_material(GltfBuilder& gltf, const Terrain& terrain) {
    tinygltf::Material material = matte_material("terrain", glm::vec3(1));
    material.doubleSided = std::ranges::none_of(terrain.geometry.chunks, &Chunk::is_base);
    if (terrain.mesh_kind == MeshKind::keep) return gltf.add_material(std::move(material));

    const SurfaceTextures textures = bake_surface_textures(terrain);
    material.pbrMetallicRoughness.baseColorTexture.index = gltf.add_texture("colour", textures.colour, Codec::jpeg);
    material.normalTexture.index = gltf.add_texture("normal", textures.normal, Codec::jpeg);
    if (!terrain.maps.occlusion.levels.empty()) {
        Image occlusion = decompress_level(terrain.maps.occlusion, 0);
        for (Rgba8& pixel : occlusion.pixels) pixel = {pixel[0], pixel[0], pixel[0], 255};
        material.occlusionTexture.index = gltf.add_texture("occlusion", occlusion, Codec::jpeg);
    }
    return gltf.add_material(std::move(material));
}

// `colours` has one for each of the terrain's vertices, or is empty where the surface is textured.
tinygltf::Primitive add_chunk(GltfBuilder& gltf, const Terrain& terrain, const Chunk& chunk,
                              const std::vector<glm::vec3>& colours) {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    for (const Vertex& vertex : std::span(terrain.geometry.vertices).subspan(chunk.first_vertex, chunk.vertex_count)) {
        positions.emplace_back(to_metres(terrain.geometry.lattice, vertex.position));
        normals.push_back(decode_normal(vertex.normal));
    }
    std::vector<std::uint32_t> indices;
    for_each_triangle(terrain.geometry, chunk, [&](const Triangle& triangle) {
        for (const std::uint32_t vertex : triangle) indices.push_back(vertex - chunk.first_vertex);
    });

    tinygltf::Primitive primitive;
    primitive.indices = gltf.add_indices(indices);
    primitive.attributes = {{"POSITION", gltf.add_positions(positions)}, {"NORMAL", gltf.add_vectors(normals)}};
    if (chunk.is_base) return primitive;

    if (!colours.empty()) {
        const auto first = colours.begin() + chunk.first_vertex;
        primitive.attributes["COLOR_0"] = gltf.add_vectors(std::vector(first, first + chunk.vertex_count));
        return primitive;
    }
    std::vector<glm::vec2> coordinates;
    std::vector<glm::vec4> tangents;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        coordinates.emplace_back(positions[i].x / terrain.size[0] + 0.5, positions[i].z / terrain.size[2] + 0.5);
        tangents.emplace_back(surface_tangent(normals[i]), 1);
    }
    primitive.attributes["TEXCOORD_0"] = gltf.add_vectors(coordinates);
    primitive.attributes["TANGENT"] = gltf.add_vectors(tangents);
    return primitive;
}

void add_terrain(GltfBuilder& gltf, const Terrain& terrain) {
    const std::vector<glm::vec3> colours =
        terrain.mesh_kind == MeshKind::keep ? bake_vertex_colours(terrain) : std::vector<glm::vec3>{};
    const int surface_material = add_surface_material(gltf, terrain);
    int base_material = -1;
    std::vector<tinygltf::Primitive> primitives;
    for (const Chunk& chunk : terrain.geometry.chunks) {
        if (chunk.triangle_count == 0) continue;
        if (chunk.is_base && base_material < 0) {
            const glm::vec3 colour = glm::clamp(glm::make_vec3(terrain.base_colour.data()), 0.0F, 1.0F);
            base_material = gltf.add_material(matte_material("base", colour));
        }
        primitives.push_back(add_chunk(gltf, terrain, chunk, colours));
        primitives.back().material = chunk.is_base ? base_material : surface_material;
    }
    gltf.add_node("terrain", std::move(primitives));
}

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
                              const glm::vec3& mean_tint) {
    constexpr float translucency = 0.35F;
    tinygltf::Primitive primitive;
    primitive.indices = gltf.add_indices(mesh.indices);
    primitive.attributes = {{"POSITION", gltf.add_positions(mesh.positions)},
                            {"NORMAL", gltf.add_vectors(mesh.normals)}};
    tinygltf::Material material = matte_material("grass", (1 - translucency) * factor);
    material.emissiveFactor = {translucency * mean_tint.r, translucency * mean_tint.g, translucency * mean_tint.b};
    material.doubleSided = true;
    if (!grass.texture.levels.empty()) {
        primitive.attributes["TEXCOORD_0"] = gltf.add_vectors(mesh.coordinates);
        material.alphaMode = "MASK";
        material.emissiveTexture.index = gltf.add_texture("grass", decompress_level(grass.texture, 0), Codec::png);
        material.pbrMetallicRoughness.baseColorTexture.index = material.emissiveTexture.index;
    }
    primitive.material = gltf.add_material(std::move(material));
    return primitive;
}

void add_instanced_grass(GltfBuilder& gltf, const Terrain& terrain) {
    const Grass& grass = terrain.grass;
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
    gltf.add_node("grass", {add_tufts(gltf, grass, tuft, mean, mean)},
                  {{"EXT_mesh_gpu_instancing", tinygltf::Value(instancing)}});
}

void add_merged_grass(GltfBuilder& gltf, const Terrain& terrain) {
    const Grass& grass = terrain.grass;
    TuftMesh tufts;
    for (const GrassInstance& instance : grass.instances) tufts.append(grass, pose_of(grass, instance));
    const TuftTints tints = tuft_tints(terrain);
    std::vector<glm::vec3> colours;
    for (const glm::vec3& colour : tints.each) {
        colours.insert(colours.end(), grass.vertices.size(), colour);
    }
    tinygltf::Primitive primitive = add_tufts(gltf, grass, tufts, glm::vec3(1), tints.mean);
    primitive.attributes["COLOR_0"] = gltf.add_vectors(colours);
    gltf.add_node("grass", {primitive});
}

// A GLB's length is a 32-bit number. This is checked before any memory is taken, with room left for the textures.
void check_glb_size(const Terrain& terrain, bool plain) {
    constexpr std::uint64_t limit = 4'000'000'000;
    const Grass& grass = terrain.grass;
    const std::uint64_t instance_bytes = plain ? 44 * grass.vertices.size() + 4 * grass.indices.size() : 52;
    const std::uint64_t bytes = 48 * terrain.geometry.vertices.size() + 6 * triangle_count(terrain.geometry) +
                                instance_bytes * grass.instances.size();
    if (bytes <= limit) return;
    throw Error(
        fmt::format("the GLB would be {}, past the format's limit of {}; bake with lower --max-triangles or --grass",
                    format_bytes(bytes), format_bytes(limit)));
}

void warn_past_plain_limit(const Terrain& terrain, Remarks& remarks) {
    const std::size_t triangles =
        triangle_count(terrain.geometry) + terrain.grass.instances.size() * (terrain.grass.indices.size() / 3);
    if (triangles <= plain_triangle_limit) return;
    const char* remedy = "--glb-plain and no --max-error, --max-triangles or --grass";
    if (terrain.mesh_kind == MeshKind::grid) remedy = "--glb-plain and --mesh adaptive";
    if (terrain.mesh_kind == MeshKind::keep) remedy = "--glb-plain and --max-triangles 8k";
    remarks.warnings.push_back(
        fmt::format("the plain GLB has {} triangles, past the {} that HoloLens's 3D Viewer opens; bake with {}",
                    format_count(triangles), format_count(plain_triangle_limit), remedy));
}

}  // namespace

void write_glb(std::ostream& out, const Terrain& terrain, bool plain, Remarks& remarks) {
    check_glb_size(terrain, plain);
    if (plain) warn_past_plain_limit(terrain, remarks);
    GltfBuilder gltf;
    add_terrain(gltf, terrain);
    if (!terrain.grass.instances.empty() && !terrain.grass.indices.empty()) {
        (plain ? add_merged_grass : add_instanced_grass)(gltf, terrain);
    }
    gltf.write(out);
}

}  // namespace terrabake
