#pragma once

#include <tiny_gltf.h>

#include <glm/vec3.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"
#include "write/glb/gltf_accessors.h"
#include "write/glb/gltf_buffer.h"
#include "write/glb/gltf_mesh.h"
#include "write/plain_meshes.h"

namespace terrabake {

tinygltf::Material matte_material(const std::string& name, const glm::vec3& colour);

/// The largest level that has no side past `longest`.
Image level_within(const Texture& texture, int longest);

/// Collects a glTF model with all its data in one buffer. Each `add` that gives a number gives an index.
class GltfBuilder {
public:
    enum class Codec { png, jpeg };

    /// A compact file needs KHR_mesh_quantization and EXT_meshopt_compression. The site must outlive the builder.
    explicit GltfBuilder(bool is_compact = false, const GltfSite* site = nullptr);
    GltfBuilder(const GltfBuilder&) = delete;
    GltfBuilder& operator=(const GltfBuilder&) = delete;

    bool is_compact() const { return is_compact_; }

    int add_texture(const std::string& name, const Image& image, Codec codec,
                    int edge = TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE);
    /// A PNG that the files of a site share, and know by `key`.
    int add_common_texture(const std::string& name, const std::string& key, const Texture& texture, int longest,
                           int edge);
    int add_material(tinygltf::Material material);

    /// The meshes that follow are one node of the scene, if there are any. A compact file keeps their points exactly if
    /// they lie on a `lattice`.
    void start_node(const std::string& name, const std::optional<Lattice>& lattice = std::nullopt);
    void add_mesh(GltfMesh mesh);

    /// A node of its own. A viewer that lacks EXT_mesh_gpu_instancing shows the meshes once, at the origin.
    void add_instanced(const std::string& name, std::vector<GltfMesh> meshes, std::vector<GltfInstance> instances);

    /// A node of its own, in a file that is not compact.
    void add_plain(const PlainMesh& mesh);

    void write(std::ostream& out) const;

private:
    /// How the node that is being filled stores its points.
    struct Frame {
        glm::dvec3 translation{0};
        glm::dvec3 scale{1};
        std::optional<glm::ivec3> exponents;
    };

    void declare(const std::string& extension);
    int add_image(tinygltf::Image image, int edge);
    tinygltf::Primitive& new_primitive();
    void add_primitive(GltfMesh mesh, const Frame& frame);

    bool is_compact_;
    const GltfSite* site_;
    tinygltf::Model model_;
    GltfBuffer buffer_;
    GltfAccessors accessors_;
    std::optional<std::string> next_node_;  ///< The name of one that has been started, and has no mesh yet.
    Frame frame_;
};

}  // namespace terrabake
