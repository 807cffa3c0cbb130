// glTF has neither distance fields nor labels that turn. So each pair of ink and paper becomes a material with a
// picture of its own, and labels face +Z, which is glTF's front.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <tuple>
#include <vector>

#include "core/colour.h"
#include "core/view.h"
#include "write/glb/parts.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

using MarkingCorners = std::array<MarkingVertex, 3>;

/// The angle above the horizon at which labels look.
constexpr float label_elevation = 30;

struct Print {
    Rgba8 ink;
    Rgba8 paper;
    bool is_lit;

    bool operator<(const Print& other) const {
        return std::tie(ink, paper, is_lit) < std::tie(other.ink, other.paper, other.is_lit);
    }
};

/// With its offsets laid along `axes`, and wound to be seen from `front` unless it has normals of its own.
void append_marking(GltfMesh& mesh, const MarkingCorners& corners, const LabelAxes& axes, const glm::vec3& front) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    glm::dvec3 normals(0);
    for (const MarkingVertex& vertex : corners) {
        mesh.positions.emplace_back(glm::make_vec3(vertex.position.data()) + vertex.offset[0] * axes.right +
                                    vertex.offset[1] * axes.up);
        const glm::vec3 normal = glm::make_vec3(vertex.normal.data());
        normals += mesh.normals.emplace_back(normal == glm::vec3(0) ? front : unit_or_up(normal));
        mesh.coordinates.push_back(glm::make_vec2(vertex.uv.data()));
    }
    const glm::dvec3* points = &mesh.positions[first];
    const bool is_turned = glm::dot(glm::cross(points[1] - points[0], points[2] - points[0]), normals) < 0;
    mesh.indices.insert(mesh.indices.end(), {first, first + (is_turned ? 2 : 1), first + (is_turned ? 1 : 2)});
}

MarkingCorners marking_corners(const Markings& markings, std::size_t first) {
    const auto corner = [&](int i) { return markings.vertices[markings.indices[first + i]]; };
    return {corner(0), corner(1), corner(2)};
}

bool turns_to_eye(const MarkingCorners& corners) {
    return corners[0].offset != corners[1].offset || corners[0].offset != corners[2].offset;
}

/// The part of the lettering that a mesh uses, in its colours and up to twice as fine. The mesh is moved on to it.
Image print_picture(const Terrain& terrain, const Print& print, GltfMesh& mesh) {
    const glm::vec2 texels(terrain.markings.shapes.width, terrain.markings.shapes.height);
    glm::vec2 low(1);
    glm::vec2 high(0);
    for (const glm::vec2& uv : mesh.coordinates) {
        low = glm::min(low, glm::clamp(uv, 0.0F, 1.0F));
        high = glm::max(high, glm::clamp(uv, 0.0F, 1.0F));
    }
    low -= 1.0F / texels;
    const glm::vec2 extent = high + 1.0F / texels - low;
    for (glm::vec2& uv : mesh.coordinates) uv = (uv - low) / extent;

    const auto side = [&](int axis) {
        const auto own = static_cast<unsigned>(extent[axis] * texels[axis]);
        return std::clamp(static_cast<int>(std::bit_ceil(std::max(own, std::min(2 * own, 2048U)))), 4,
                          plain_texture_limit);
    };
    Image picture{side(0), side(1)};
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
    const glm::vec2 step = extent / glm::vec2(picture.width, picture.height);
    const Shader shader(terrain);
    const glm::vec4 ink = linear_with_alpha(print.ink);
    const glm::vec4 paper = linear_with_alpha(print.paper);
    tbb::parallel_for(0, picture.height, [&](int y) {
        for (int x = 0; x < picture.width; ++x) {
            const shading::Footprint at{low + (glm::vec2(x, y) + 0.5F) * step, {step.x, 0}, {0, step.y}};
            const glm::vec4 colour =
                shader.marking_colour({}, {}, ink, paper.a > 0 ? paper : glm::vec4(glm::vec3(ink), 0), at);
            picture.at(x, y) = {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), to_byte(colour.a)};
        }
    });
    return picture;
}

}  // namespace

std::size_t label_back_triangles(const Markings& markings) {
    std::size_t count = 0;
    for (std::size_t first = 0; first + 2 < markings.indices.size(); first += 3) {
        count += turns_to_eye(marking_corners(markings, first)) ? 1 : 0;
    }
    return count;
}

void add_marking_faces(GltfBuilder& gltf, const Terrain& terrain, bool plain, float tall) {
    const Markings& markings = terrain.markings;
    const glm::vec3 front = direction_to(180, label_elevation);
    LabelAxes axes = label_axes({1, 0, 0}, front);
    axes.up.y *= tall;
    std::map<Print, GltfMesh> meshes;
    for (std::size_t first = 0; first + 2 < markings.indices.size(); first += 3) {
        const MarkingCorners corners = marking_corners(markings, first);
        GltfMesh& mesh = meshes[{corners[0].ink, corners[0].paper, corners[0].normal != std::array<float, 3>{}}];
        append_marking(mesh, corners, axes, turns_to_eye(corners) ? front : glm::vec3(0, 1, 0));
        if (turns_to_eye(corners)) append_marking(mesh, corners, {-axes.right, axes.up}, -front);
    }

    gltf.start_node("markings");
    for (auto& [print, mesh] : meshes) {
        const bool is_solid = print.ink == print.paper || markings.shapes.levels.empty();
        tinygltf::Material material =
            matte_material("markings", is_solid ? glm::vec3(linear_with_alpha(print.ink)) : glm::vec3(1));
        if (!print.is_lit && !plain)
            material.extensions["KHR_materials_unlit"] = tinygltf::Value(tinygltf::Value::Object{});
        if (is_solid) {
            mesh.coordinates.clear();
        } else {
            if (print.paper[3] < 255) material.alphaMode = "MASK";
            material.pbrMetallicRoughness.baseColorTexture.index =
                gltf.add_texture("markings", print_picture(terrain, print, mesh), GltfBuilder::Codec::png);
        }
        mesh.material = gltf.add_material(std::move(material));
        weld_mesh(mesh);
        gltf.add_mesh(std::move(mesh));
    }
}

}  // namespace terrabake
