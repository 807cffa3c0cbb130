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
    const auto mesh_of = [&](const std::vector<std::uint32_t>& indices, bool is_level) {
        GltfMesh mesh{.indices = indices};
        for (std::size_t i = 0; i < water.vertices.size(); ++i) {
            mesh.positions.emplace_back(glm::make_vec3(water.vertices[i].position.data()));
            mesh.normals.push_back(unit_or_up(glm::make_vec3(water.vertices[i].normal.data())));
            if (is_level) {
                mesh.coordinates.push_back(map_coordinates(terrain, mesh.positions.back()));
            } else {
                const glm::vec3 albedo = shader.cut_water_albedo(faces.below[i]);
                mesh.colours.push_back(shader.unlit_colour({.water = 1, .water_albedo = albedo}));
            }
        }
        weld_mesh(mesh);
        return mesh;
    };

    gltf.start_node("water");
    if (!faces.level.empty()) {
        tinygltf::Material material = water_material("water");
        material.alphaMode = "MASK";
        material.alphaCutoff = ShadingConstants{}.flood_edge;
        material.pbrMetallicRoughness.baseColorTexture.index =
            gltf.add_texture("water", bake_water_texture(terrain), GltfBuilder::Codec::png);
        GltfMesh level = mesh_of(faces.level, true);
        level.material = gltf.add_material(std::move(material));
        gltf.add_mesh(std::move(level));
    }
    if (!faces.cut.empty()) {
        GltfMesh cut = mesh_of(faces.cut, false);
        cut.material = gltf.add_material(water_material("cut water"));
        gltf.add_mesh(std::move(cut));
    }
}

}  // namespace terrabake
