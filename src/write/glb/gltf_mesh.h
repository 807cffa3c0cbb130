// Meshes and instances on their way into a GLB.
#pragma once

#include <cstdint>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// One primitive. Each attribute has a value for every position, or none.
struct GltfMesh {
    std::vector<glm::dvec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec3> tangents;
    std::vector<glm::vec2> coordinates;
    std::vector<glm::vec3> colours;      ///< Linear, from 0 to 1.
    std::vector<std::uint32_t> indices;  ///< Triangles. With none, each pair of positions is a line.
    int material = -1;
    int coordinate_bits = 12;  ///< After the point, in a compact file.

    /// Calls `visit(vector)` for each attribute that it has, the positions first.
    template <class Visit>
    void for_each_attribute(Visit visit) {
        const auto if_present = [&](auto&... attributes) { ((attributes.empty() ? void() : visit(attributes)), ...); };
        if_present(positions, normals, tangents, coordinates, colours);
    }
};

/// Makes one of all vertices that are equal, and drops those that no triangle uses.
void weld_mesh(GltfMesh& mesh);

/// Puts triangles and vertices in the order that compresses best.
void order_for_compression(GltfMesh& mesh);

/// glTF takes no normal of any other length.
glm::vec3 unit_or_up(const glm::dvec3& direction);

struct GltfInstance {
    glm::dvec3 position;
    glm::quat rotation;
    float scale;
    glm::vec3 colour;  ///< Multiplies the material's.
};

/// Sets a terrain down somewhere else, as one of many files.
struct GltfSite {
    /// Each leaves its points on `lattice`. No part of an instance is further from its root than `reach` at scale 1.
    std::function<void(GltfMesh&)> move_mesh;
    std::function<void(std::span<GltfInstance>, double reach)> move_instances;
    Lattice lattice;

    /// The address of a PNG that all the files share. `encode` is called only if it has not been written yet.
    std::function<std::string(const std::string& key, const std::function<std::string()>& encode)> share_picture;
};

}  // namespace terrabake
