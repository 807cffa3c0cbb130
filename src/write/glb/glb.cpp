#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/colour.h"
#include "core/geometry.h"
#include "core/triangle_budget.h"
#include "core/units.h"
#include "terrabake/error.h"
#include "write/exports.h"
#include "write/glb/parts.h"
#include "write/glb/surface_bake.h"

namespace terrabake {
namespace {

using Codec = GltfBuilder::Codec;

constexpr int most_texture_side = 16384;

/// A kept mesh may have several surfaces over one point, so it has vertex colours unless it has pictures from above.
bool is_textured(const Terrain& terrain) {
    const bool has_pictures = !terrain.drape.levels.empty() || !terrain.water.map.levels.empty();
    return terrain.mesh_kind != MeshKind::keep || (has_pictures && terrain.size[0] > 0 && terrain.size[2] > 0);
}

int add_surface_material(GltfBuilder& gltf, const Terrain& terrain, const SurfaceOptions& options, bool plain) {
    tinygltf::Material material = matte_material("terrain", glm::vec3(1));
    material.doubleSided = !plain && std::ranges::none_of(terrain.geometry.chunks, &Chunk::is_base);
    if (!is_textured(terrain)) return gltf.add_material(std::move(material));

    const SurfaceTextures textures = bake_surface_textures(terrain, options);
    material.pbrMetallicRoughness.baseColorTexture.index = gltf.add_texture("colour", textures.colour, Codec::jpeg);
    material.normalTexture.index = gltf.add_texture("normal", textures.normal, Codec::jpeg);
    if (!terrain.maps.occlusion.levels.empty()) {
        Image occlusion = level_within(terrain.maps.occlusion, options.longest_side);
        for (Rgba8& pixel : occlusion.pixels) pixel = {pixel[0], pixel[0], pixel[0], 255};
        material.occlusionTexture.index = gltf.add_texture("occlusion", occlusion, Codec::jpeg);
    }
    if (!terrain.water.map.levels.empty()) {
        Image roughness = level_within(terrain.water.map, options.longest_side);
        for (Rgba8& pixel : roughness.pixels) {
            const float wet = std::clamp((pixel[0] - 120) / 16.0F, 0.0F, 1.0F);
            const std::uint8_t rough = to_byte(glm::mix(1.0F, water_roughness, wet));
            pixel = {rough, rough, rough, 255};
        }
        material.pbrMetallicRoughness.metallicRoughnessTexture.index =
            gltf.add_texture("roughness", roughness, Codec::jpeg);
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
        coordinates.push_back(map_coordinates(terrain, positions[i]));
        tangents.emplace_back(surface_tangent(normals[i]), 1);
    }
    primitive.attributes["TEXCOORD_0"] = gltf.add_vectors(coordinates);
    primitive.attributes["TANGENT"] = gltf.add_vectors(tangents);
    return primitive;
}

void add_terrain(GltfBuilder& gltf, const Terrain& terrain, bool plain) {
    const std::vector<glm::vec3> colours =
        is_textured(terrain) ? std::vector<glm::vec3>{} : bake_vertex_colours(terrain);
    // The 3D Viewer draws nothing but triangles.
    const SurfaceOptions options{.longest_side = plain ? plain_texture_limit : most_texture_side,
                                 .paints_contours = plain || !contours_fit_as_lines(terrain)};
    const int surface_material = add_surface_material(gltf, terrain, options, plain);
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
    if (!options.paints_contours) add_contour_lines(gltf, terrain);
}

// A GLB's length is a 32-bit number. This is checked before any memory is taken, with room left for the textures.
void check_glb_size(const Terrain& terrain, bool plain) {
    constexpr std::uint64_t limit = 4'000'000'000;
    const Grass& grass = terrain.grass;
    const std::uint64_t instance_bytes = plain ? 44 * grass.vertices.size() + 8 * grass.indices.size() : 52;
    const std::uint64_t bytes = 48 * terrain.geometry.vertices.size() + 6 * triangle_count(terrain.geometry) +
                                instance_bytes * grass.instances.size();
    if (bytes <= limit) return;
    throw Error(
        fmt::format("the GLB would be {}, past the format's limit of {}; bake with lower --max-triangles or --grass",
                    format_bytes(bytes), format_bytes(limit)));
}

void warn_past_plain_limit(const Terrain& terrain, std::size_t triangles, Remarks& remarks) {
    const char* remedy = "--glb-plain and no --max-error, --max-triangles or --grass";
    if (terrain.mesh_kind == MeshKind::grid) remedy = "--glb-plain and --mesh adaptive";
    if (terrain.mesh_kind == MeshKind::keep) remedy = "--glb-plain and --max-triangles 8k";
    remarks.warnings.push_back(
        fmt::format("the plain GLB has {} triangles, past the {} that HoloLens's 3D Viewer opens; bake with {}",
                    format_count(triangles), format_count(plain_triangle_limit), remedy));
}

/// Grass gives way to water and markings, and has back faces as far as the limit allows.
void add_plain_grass(GltfBuilder& gltf, const Terrain& terrain, Remarks& remarks) {
    const std::size_t overlays = overlay_triangles(terrain) + label_back_triangles(terrain.markings);
    const std::size_t tufts = tufts_within(plain_triangle_limit, terrain, overlays);
    const std::size_t each = terrain.grass.indices.size() / 3;
    const std::size_t triangles = triangle_count(terrain.geometry) + overlays + tufts * each;
    if (triangles > plain_triangle_limit) {
        // It is for some other viewer, then, which may as well have it all.
        const std::size_t all = terrain.grass.instances.size();
        warn_past_plain_limit(terrain, triangles + (2 * all - tufts) * each, remarks);
        add_merged_grass(gltf, terrain, all, all);
    } else if (each > 0) {
        add_merged_grass(gltf, terrain, tufts, std::min(tufts, (plain_triangle_limit - triangles) / each));
    }
}

}  // namespace

void write_glb(std::ostream& out, const Terrain& terrain, bool plain, Remarks& remarks) {
    check_glb_size(terrain, plain);
    GltfBuilder gltf;
    add_terrain(gltf, terrain, plain);
    if (plain) {
        add_plain_grass(gltf, terrain, remarks);
        if (std::ranges::any_of(terrain.scatter, [](const Species& species) { return !species.instances.empty(); })) {
            remarks.warnings.emplace_back(
                "a plain GLB has no room for trees, bushes or boulders; leave --glb-plain out to have them");
        }
    } else {
        add_instanced_grass(gltf, terrain);
        for (const Species& species : terrain.scatter) add_instanced_species(gltf, species);
    }
    add_water_faces(gltf, terrain);
    add_marking_faces(gltf, terrain, plain);
    gltf.write(out);
}

}  // namespace terrabake
