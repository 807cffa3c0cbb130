#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "core/shading_constants.h"
#include "core/water_faces.h"
#include "write/glb/parts.h"
#include "write/glb/surface_bake.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

tinygltf::Material water_material(const std::string& name) {
    tinygltf::Material material = matte_material(name, glm::vec3(1));
    material.pbrMetallicRoughness.roughnessFactor = water_roughness;
    return material;
}

}  // namespace

void add_water_faces(GltfBuilder& gltf, const Terrain& terrain) {
    const Water& water = terrain.water;
    if (water.indices.empty()) return;
    const WaterFaces faces = water_faces(water);
    const Shader shader(terrain);
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> coordinates;
    std::vector<glm::vec3> colours;
    for (std::size_t i = 0; i < water.vertices.size(); ++i) {
        positions.push_back(glm::make_vec3(water.vertices[i].position.data()));
        normals.push_back(unit_or_up(glm::make_vec3(water.vertices[i].normal.data())));
        coordinates.push_back(map_coordinates(terrain, positions.back()));
        colours.push_back(shader.unlit_colour({.water = 1, .water_albedo = shader.cut_water_albedo(faces.below[i])}));
    }
    tinygltf::Primitive shared;
    shared.attributes = {{"POSITION", gltf.add_positions(positions)}, {"NORMAL", gltf.add_vectors(normals)}};

    std::vector<tinygltf::Primitive> primitives;
    if (!faces.level.empty()) {
        tinygltf::Material material = water_material("water");
        material.alphaMode = "MASK";
        material.alphaCutoff = ShadingConstants{}.flood_edge;
        material.pbrMetallicRoughness.baseColorTexture.index =
            gltf.add_texture("water", bake_water_texture(terrain), GltfBuilder::Codec::png);
        tinygltf::Primitive& level = primitives.emplace_back(shared);
        level.indices = gltf.add_indices(faces.level);
        level.attributes["TEXCOORD_0"] = gltf.add_vectors(coordinates);
        level.material = gltf.add_material(std::move(material));
    }
    if (!faces.cut.empty()) {
        tinygltf::Primitive& cut = primitives.emplace_back(shared);
        cut.indices = gltf.add_indices(faces.cut);
        cut.attributes["COLOR_0"] = gltf.add_vectors(colours);
        cut.material = gltf.add_material(water_material("cut water"));
    }
    gltf.add_node("water", std::move(primitives));
}

}  // namespace terrabake
