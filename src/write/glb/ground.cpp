#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <utility>
#include <vector>

#include "core/colour.h"
#include "core/geometry.h"
#include "core/weights.h"
#include "write/glb/parts.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

/// The share of its colour that `rain` gives off in the dark.
constexpr double rain_emission = 0.3;

/// A kept mesh may have several surfaces over one point, so it has vertex colours unless it has pictures from above.
bool is_textured(const Terrain& terrain) {
    const bool has_pictures = !terrain.drape.levels.empty() || !terrain.water.map.levels.empty();
    return terrain.mesh_kind != MeshKind::keep || (has_pictures && terrain.size[0] > 0 && terrain.size[2] > 0);
}

bool is_all_rain(const Terrain& terrain) {
    return terrain.drape.levels.empty() && terrain.water.map.levels.empty() && terrain.upper_layers.empty() &&
           std::ranges::all_of(terrain.layers, [](const Layer& layer) { return layer.kind == LayerKind::rain; });
}

void make_glow(tinygltf::Material& material) {
    material.emissiveTexture.index = material.pbrMetallicRoughness.baseColorTexture.index;
    material.emissiveFactor = {rain_emission, rain_emission, rain_emission};
}

/// Gathers the faces of the ground into primitives.
class GroundWriter {
public:
    GroundWriter(GltfBuilder& gltf, const Terrain& terrain, const SurfaceOptions& options, bool is_double_sided)
        : gltf_(gltf), terrain_(terrain), options_(options), is_double_sided_(is_double_sided) {
        if (!is_textured(terrain)) colours_ = bake_vertex_colours(terrain);
        if (gltf.is_compact() && terrain.grid[0] > 1) {
            const double steps = terrain.size[0] / (terrain.grid[0] - 1) / terrain.geometry.lattice.step[0];
            if (steps < 0x1p24)
                between_samples_ = std::bit_floor(static_cast<std::uint32_t>(std::lround(steps)) | 1U) - 1;
        }
    }

    void add(const Chunk& chunk) {
        // Where each of the chunk's vertices went, in each primitive.
        std::map<Group, std::vector<std::uint32_t>> numbers;
        for_each_triangle(terrain_.geometry, chunk, [&](const Triangle& face) {
            const Group group = chunk.is_base ? Group{Kind::base} : group_of(face);
            GltfMesh& mesh = meshes_[{group.kind, group.layer}];
            std::vector<std::uint32_t>& known = numbers[group];
            known.resize(chunk.vertex_count, absent);
            for (const std::uint32_t vertex : face) {
                std::uint32_t& number = known[vertex - chunk.first_vertex];
                if (number == absent) number = add_vertex(mesh, group, vertex);
                mesh.indices.push_back(number);
            }
        });
    }

    /// What has been added so far becomes primitives.
    void flush() {
        for (auto& [group, mesh] : std::exchange(meshes_, {})) {
            mesh.material = material_of({group.kind == Kind::band ? Kind::surface : group.kind, group.layer});
            mesh.coordinate_bits = coordinate_bits_;
            gltf_.add_mesh(std::move(mesh));
        }
    }

private:
    /// The band along an outline has points between samples. Kept apart, it does not cost the rest their bits.
    enum class Kind { surface, band, rain, base };

    struct Group {
        Kind kind = Kind::surface;
        std::size_t layer = 0;  ///< Of rain; and then the axis along which it is projected.
        int axis = 0;

        auto operator<=>(const Group&) const = default;
    };

    static constexpr std::uint32_t absent = 0xFFFFFFFF;

    Group group_of(const Triangle& face) const {
        if (colours_.empty()) {
            std::uint32_t bits = 0;
            for (const std::uint32_t vertex : face) {
                const auto& position = terrain_.geometry.vertices[vertex].position;
                bits |= static_cast<std::uint32_t>(position[0] | position[2]);
            }
            return {(bits & between_samples_) != 0 ? Kind::band : Kind::surface};
        }
        for (std::size_t layer = 0; layer < layer_count(terrain_); ++layer) {
            if (layer_at(terrain_, layer).kind == LayerKind::rain && share_of(layer, face) > 0.5F) {
                return {Kind::rain, layer, facing_axis(face)};
            }
        }
        return {};
    }

    float share_of(std::size_t layer, const Triangle& face) const {
        Fragment mean{};
        for (const std::uint32_t vertex : face) add_vertex_values(mean, terrain_, vertex, 1.0F / 3);
        if (layer >= max_layers) return mean.upper_weights[static_cast<int>(layer - max_layers)];
        return mean.weights[static_cast<int>(layer)] / 255 * (1 - glm::dot(mean.upper_weights, glm::vec4(1)));
    }

    /// By the vertex normals where they can be trusted, since neighbours then agree more often.
    int facing_axis(const Triangle& face) const {
        const auto [a, b, c] = corners_in_metres(terrain_.geometry, face);
        const glm::vec3 flat = unit_or_up(glm::cross(b - a, c - a));
        glm::vec3 sum(0);
        for (const std::uint32_t vertex : face) sum += decode_normal(terrain_.geometry.vertices[vertex].normal);
        const glm::vec3 lean = glm::abs(glm::dot(flat, sum) > 0.9F * 3 ? sum : flat);
        return lean.y >= lean.x && lean.y >= lean.z ? 1 : lean.x > lean.z ? 0 : 2;
    }

    std::uint32_t add_vertex(GltfMesh& mesh, const Group& group, std::uint32_t number) const {
        const Vertex& vertex = terrain_.geometry.vertices[number];
        const glm::dvec3 position = mesh.positions.emplace_back(to_metres(terrain_.geometry.lattice, vertex.position));
        const glm::vec3 normal = mesh.normals.emplace_back(decode_normal(vertex.normal));
        if (group.kind == Kind::rain) {
            mesh.coordinates.push_back(rain_coordinates(layer_at(terrain_, group.layer), position, group.axis));
        } else if (group.kind != Kind::base && !colours_.empty()) {
            mesh.colours.push_back(colours_[number]);
        } else if (group.kind != Kind::base) {
            mesh.coordinates.push_back(map_coordinates(terrain_, position));
            mesh.tangents.push_back(surface_tangent(normal));
        }
        return static_cast<std::uint32_t>(mesh.positions.size()) - 1;
    }

    int material_of(const Group& group) {
        if (const auto known = materials_.find(group); known != materials_.end()) return known->second;
        tinygltf::Material material = matte_material("terrain", glm::vec3(1));
        material.doubleSided = is_double_sided_;
        if (group.kind == Kind::base) {
            material = matte_material("base", glm::clamp(glm::make_vec3(terrain_.base_colour.data()), 0.0F, 1.0F));
        } else if (group.kind == Kind::rain) {
            material.name = "rain";
            material.pbrMetallicRoughness.baseColorTexture.index =
                gltf_.add_texture("rain", bake_rain_picture(layer_at(terrain_, group.layer)), GltfBuilder::Codec::jpeg,
                                  TINYGLTF_TEXTURE_WRAP_REPEAT);
            make_glow(material);
        } else if (colours_.empty()) {
            add_textures(material);
        }
        return materials_[group] = gltf_.add_material(std::move(material));
    }

    void add_textures(tinygltf::Material& material) {
        const auto add = [&](const char* name, const Image& image) {
            return gltf_.add_texture(name, image, GltfBuilder::Codec::jpeg);
        };
        const SurfaceTextures textures = bake_surface_textures(terrain_, options_);
        const auto side = static_cast<unsigned>(std::max(textures.colour.width, textures.colour.height));
        coordinate_bits_ = std::max(coordinate_bits_, static_cast<int>(std::bit_width(side - 1)) + 1);
        material.pbrMetallicRoughness.baseColorTexture.index = add("colour", textures.colour);
        material.normalTexture.index = add("normal", textures.normal);
        if (is_all_rain(terrain_)) make_glow(material);
        if (!terrain_.maps.occlusion.levels.empty()) {
            Image occlusion = level_within(terrain_.maps.occlusion, options_.longest_side);
            for (Rgba8& pixel : occlusion.pixels) pixel = {pixel[0], pixel[0], pixel[0], 255};
            material.occlusionTexture.index = add("occlusion", occlusion);
        }
        if (!terrain_.water.map.levels.empty()) {
            Image roughness = level_within(terrain_.water.map, options_.longest_side);
            for (Rgba8& pixel : roughness.pixels) {
                const float wet = std::clamp((pixel[0] - 120) / 16.0F, 0.0F, 1.0F);
                const std::uint8_t rough = to_byte(glm::mix(1.0F, water_roughness, wet));
                pixel = {rough, rough, rough, 255};
            }
            material.pbrMetallicRoughness.metallicRoughnessTexture.index = add("roughness", roughness);
        }
    }

    GltfBuilder& gltf_;
    const Terrain& terrain_;
    SurfaceOptions options_;
    bool is_double_sided_;
    std::vector<glm::vec3> colours_;     ///< For each of the terrain's vertices, unless it is textured.
    std::uint32_t between_samples_ = 0;  ///< The bits of X and Z that are zero on a sample.
    int coordinate_bits_ = GltfMesh{}.coordinate_bits;
    std::map<Group, GltfMesh> meshes_;
    std::map<Group, int> materials_;
};

}  // namespace

void add_ground(GltfBuilder& gltf, const Terrain& terrain, const SurfaceOptions& options, bool is_double_sided) {
    gltf.start_node("terrain", terrain.geometry.lattice);
    GroundWriter writer(gltf, terrain, options, is_double_sided);
    for (const Chunk& chunk : terrain.geometry.chunks) {
        writer.add(chunk);
        // Chunks have short indices and can be culled, but repeat the vertices on their borders.
        if (!gltf.is_compact()) writer.flush();
    }
    writer.flush();
}

}  // namespace terrabake
