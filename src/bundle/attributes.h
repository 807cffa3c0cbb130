#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <string>
#include <utility>

#include "core/colour.h"
#include "core/image.h"
#include "write/plain_meshes.h"

namespace terrabake::bundle {

/// `value_of` gives each item's glm vector of floats.
template <class Items, class Value>
void add_attribute(PlainMesh& mesh, std::string name, const Items& items, Value value_of) {
    using Vector = decltype(value_of(*items.begin()));
    PlainMesh::Attribute attribute{std::move(name), Vector::length()};
    attribute.values.reserve(items.size() * Vector::length());
    for (const auto& item : items) {
        const Vector value = value_of(item);
        for (int i = 0; i < Vector::length(); ++i) attribute.values.push_back(value[i]);
    }
    mesh.attributes.push_back(std::move(attribute));
}

/// For vertices that have a `position` and a `normal`. glTF takes only normals of unit length.
template <class Vertices>
PlainMesh mesh_with_normals(std::string name, const Vertices& vertices, std::vector<std::uint32_t> indices) {
    PlainMesh mesh{std::move(name), std::move(indices)};
    add_attribute(mesh, "POSITION", vertices,
                  [](const auto& vertex) { return glm::make_vec3(vertex.position.data()); });
    add_attribute(mesh, "NORMAL", vertices, [](const auto& vertex) {
        const glm::dvec3 normal = glm::make_vec3(vertex.normal.data());
        return glm::vec3(glm::length(normal) > 0 ? glm::normalize(normal) : glm::dvec3(0, 1, 0));
    });
    return mesh;
}

inline glm::vec4 linear_attribute(const Rgba8& colour) {
    return {linear_of_byte(colour[0]), linear_of_byte(colour[1]), linear_of_byte(colour[2]), colour[3] / 255.0F};
}

}  // namespace terrabake::bundle
