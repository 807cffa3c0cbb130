// Attributes as accessors: plain floats or, in a compact file, quantised for EXT_meshopt_compression's filters.
#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <vector>

#include "write/glb/gltf_buffer.h"

namespace terrabake {

/// Each `add` returns the index of an accessor.
class GltfAccessors {
public:
    using Use = GltfBuffer::Use;

    GltfAccessors(std::vector<tinygltf::Accessor>& accessors, GltfBuffer& buffer, bool is_compact)
        : accessors_(accessors), buffer_(buffer), is_compact_(is_compact) {}

    /// A compact file rounds each axis to a multiple of 2 to the power of its `exponents`, or else to 16 bits.
    int add_positions(std::span<const glm::dvec3> positions, const std::optional<glm::ivec3>& exponents, Use use);
    int add_normals(std::span<const glm::vec3> normals);
    int add_tangents(std::span<const glm::vec3> tangents);
    int add_coordinates(std::span<const glm::vec2> coordinates, int bits);
    int add_colours(std::span<const glm::vec3> colours);
    int add_triangles(std::span<const std::uint32_t> indices);

    /// As they are, in a file that is not compact.
    int add_plain(std::span<const float> values, int components, bool with_bounds);

    // Of instances.
    int add_rotations(std::span<const glm::quat> rotations);
    int add_factors(std::span<const glm::vec3> factors);

private:
    int add(int view, int component_type, int type, std::size_t count);
    void set_bounds(std::span<const float> values, std::size_t components);
    int add_directions(std::span<const glm::vec3> directions, int type, int bits);

    /// Rounds `rows` to what a decoder will give.
    template <glm::length_t Components>
    int add_floats(std::vector<glm::vec<Components, float>>& rows, glm::vec<Components, int> exponents, Use use);

    std::vector<tinygltf::Accessor>& accessors_;
    GltfBuffer& buffer_;
    bool is_compact_;
};

}  // namespace terrabake
