#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

tinygltf::Material matte_material(const std::string& name, const glm::vec3& colour);

/// glTF takes no normal of any other length.
glm::vec3 unit_or_up(const glm::dvec3& direction);

/// The largest level that has no side past `longest`.
Image level_within(const Texture& texture, int longest);

/// Collects a glTF model with all its data in one buffer. Each `add` returns the index of what it added.
class GltfBuilder {
public:
    enum class Use { vertices, instances };
    enum class Codec { png, jpeg };

    GltfBuilder();

    template <glm::length_t Components>
    int add_vectors(const std::vector<glm::vec<Components, float>>& vectors, Use use = Use::vertices) {
        return add_floats(std::as_bytes(std::span(vectors)), Components, use);
    }

    /// With the bounds that glTF asks of positions.
    int add_positions(const std::vector<glm::vec3>& positions);

    /// In 16 bits where they fit.
    int add_indices(const std::vector<std::uint32_t>& indices);

    int add_texture(const std::string& name, const Image& image, Codec codec,
                    int edge = TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE);
    int add_material(tinygltf::Material material);

    /// A node of the scene with a mesh of its own, of triangles unless a primitive says otherwise. Viewers need not
    /// know the extensions to open the file.
    void add_node(const std::string& name, std::vector<tinygltf::Primitive> primitives,
                  tinygltf::ExtensionMap extensions = {});

    void write(std::ostream& out) const;

private:
    void declare(const tinygltf::ExtensionMap& extensions);
    int add_view(std::span<const std::byte> bytes, int target);
    int add_accessor(int view, int component_type, int type, std::size_t count);
    int add_floats(std::span<const std::byte> bytes, int components, Use use);

    tinygltf::Model model_;
};

}  // namespace terrabake
