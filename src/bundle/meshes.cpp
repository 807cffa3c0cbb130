// Meshes with no material, whose attributes are what engines/shaders/parts.hlsli reads.
#include <glm/vec2.hpp>
#include <vector>

#include "bundle/attributes.h"
#include "bundle/sections.h"
#include "core/geometry.h"
#include "core/water_faces.h"

namespace terrabake::bundle {
namespace {

using Scalar = glm::vec<1, float>;

PlainMesh chunks_as_mesh(const Terrain& terrain, bool is_base) {
    const Geometry& geometry = terrain.geometry;
    PlainMesh mesh{is_base ? "base" : "ground"};
    std::vector<std::uint32_t> used;
    for (const Chunk& chunk : geometry.chunks) {
        if (chunk.is_base != is_base) continue;
        const auto first = static_cast<std::uint32_t>(used.size());
        for_each_triangle(geometry, chunk, [&](const Triangle& face) {
            for (const std::uint32_t vertex : face) mesh.indices.push_back(first + vertex - chunk.first_vertex);
        });
        for (std::uint32_t i = 0; i < chunk.vertex_count; ++i) used.push_back(chunk.first_vertex + i);
    }
    const auto position = [&](std::uint32_t i) {
        return glm::vec3(to_metres(geometry.lattice, geometry.vertices[i].position));
    };
    add_attribute(mesh, "POSITION", used, position);
    add_attribute(mesh, "NORMAL", used, [&](std::uint32_t i) { return decode_normal(geometry.vertices[i].normal); });
    if (is_base) return mesh;

    const glm::vec2 size = glm::max(glm::vec2(terrain.size[0], terrain.size[2]), 1e-15F);
    add_attribute(mesh, "TEXCOORD_0", used,
                  [&](std::uint32_t i) { return glm::vec2(position(i).x, position(i).z) / size + 0.5F; });
    const auto add_weights = [&](const char* name, const std::vector<LayerWeights>& weights) {
        if (weights.empty()) return;
        add_attribute(mesh, name, used,
                      [&](std::uint32_t i) { return glm::vec4(glm::make_vec4(weights[i].data())) / 255.0F; });
    };
    add_weights("_WEIGHTS", terrain.vertex_weights);
    add_weights("_UPPER_WEIGHTS", terrain.upper_vertex_weights);
    if (const auto& open = terrain.vertex_occlusion; !open.empty()) {
        add_attribute(mesh, "_SHADE", used, [&](std::uint32_t i) { return Scalar(1 - open[i] / 255.0F); });
    }
    return mesh;
}

void write_filled_meshes(std::ostream& out, std::vector<PlainMesh> meshes) {
    std::erase_if(meshes, [](const PlainMesh& mesh) { return mesh.indices.empty(); });
    write_plain_meshes(out, meshes);
}

void write_water(std::ostream& out, const Water& water) {
    const WaterFaces faces = water_faces(water);
    PlainMesh cut = mesh_with_normals("cut_water", water.vertices, faces.cut);
    add_attribute(cut, "_BELOW", faces.below, [](float below) { return Scalar(below); });
    write_filled_meshes(out, {mesh_with_normals("water", water.vertices, faces.level), cut});
}

void write_markings(std::ostream& out, const Markings& markings) {
    using Point = MarkingVertex;
    PlainMesh mesh = mesh_with_normals("markings", markings.vertices, markings.indices);
    add_attribute(mesh, "TEXCOORD_0", markings.vertices, [](const Point& at) { return glm::make_vec2(at.uv.data()); });
    add_attribute(mesh, "_INK", markings.vertices, [](const Point& at) { return linear_attribute(at.ink); });
    add_attribute(mesh, "_PAPER", markings.vertices, [](const Point& at) { return linear_attribute(at.paper); });
    add_attribute(mesh, "_LABEL", markings.vertices, [](const Point& at) {
        return glm::vec3(at.offset[0], at.offset[1], at.normal == std::array<float, 3>{} ? 1 : 0);
    });
    write_plain_meshes(out, {mesh});
}

}  // namespace

void add_meshes(Contents& contents, const Terrain& terrain) {
    Json& manifest = contents.manifest;
    manifest["mesh"] = contents.add_stream("mesh.glb", [&terrain](std::ostream& out) {
        std::vector<PlainMesh> meshes;
        for (const bool is_base : {false, true}) meshes.push_back(chunks_as_mesh(terrain, is_base));
        write_filled_meshes(out, std::move(meshes));
    });
    manifest["triangles"] = triangle_count(terrain.geometry);
    manifest["max_error"] = terrain.max_error;

    const Water& water = terrain.water;
    manifest["water"] = nullptr;
    if (!water.map.levels.empty()) {
        const auto write = [&water](std::ostream& out) { write_water(out, water); };
        manifest["water"] = {{"mesh", water.indices.empty() ? Json() : Json(contents.add_stream("water.glb", write))},
                             {"map", contents.add_texture("water.png", water.map)},
                             {"deepest", short_number(water.deepest)},
                             {"share", short_number(water.share)}};
    }

    const Markings& markings = terrain.markings;
    manifest["markings"] = nullptr;
    if (!markings.indices.empty()) {
        const auto write = [&markings](std::ostream& out) { write_markings(out, markings); };
        manifest["markings"] = {{"mesh", contents.add_stream("markings.glb", write)},
                                {"shapes", contents.add_texture("markings.png", markings.shapes)}};
    }
}

}  // namespace terrabake::bundle
