// Meshes with any attributes and nothing else, for programs that bring their own shading.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

namespace terrabake {

struct PlainMesh {
    struct Attribute {
        std::string name;
        int components;  ///< From 1 to 4.
        std::vector<float> values;
    };

    std::string name;
    std::vector<std::uint32_t> indices;  ///< Triangles.
    std::vector<Attribute> attributes;   ///< POSITION first.
};

/// A GLB with a node for each mesh that has triangles, and no material or extension.
void write_plain_meshes(std::ostream& out, const std::vector<PlainMesh>& meshes);

}  // namespace terrabake
