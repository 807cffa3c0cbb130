#include "write/glb/gltf_builder.h"

#include <stb_image_write.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <sstream>

#include "tbk/picture/block_codec.h"
#include "write/exports.h"

namespace terrabake {
namespace {

template <class Item>
int append_item(std::vector<Item>& items, Item item) {
    items.push_back(std::move(item));
    return static_cast<int>(items.size()) - 1;
}

void write_jpeg(std::ostream& out, const Image& image) {
    // Above 90 the encoder keeps colour at full resolution.
    constexpr int quality = 92;
    const auto write = [](void* stream, void* data, int size) {
        static_cast<std::ostream*>(stream)->write(static_cast<const char*>(data), size);
    };
    stbi_write_jpg_to_func(write, &out, image.width, image.height, 4, image.pixels.data(), quality);
}

}  // namespace

tinygltf::Material matte_material(const std::string& name, const glm::vec3& colour) {
    tinygltf::Material material;
    material.name = name;
    material.pbrMetallicRoughness.baseColorFactor = {colour.r, colour.g, colour.b, 1};
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = 1;
    return material;
}

glm::vec3 unit_or_up(const glm::dvec3& direction) {
    return glm::length(direction) > 0 ? glm::normalize(direction) : glm::dvec3(0, 1, 0);
}

Image level_within(const Texture& texture, int longest) {
    std::size_t level = 0;
    const std::uint32_t side = std::max(texture.width, texture.height);
    while (level + 1 < texture.levels.size() && static_cast<int>(side >> level) > longest) ++level;
    return decompress_level(texture, level);
}

GltfBuilder::GltfBuilder() {
    model_.asset.generator = "terrabake";
    model_.buffers.emplace_back();
    model_.defaultScene = append_item(model_.scenes, {});
}

int GltfBuilder::add_view(std::span<const std::byte> bytes, int target) {
    std::vector<unsigned char>& buffer = model_.buffers.front().data;
    buffer.resize((buffer.size() + 3) / 4 * 4);
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = buffer.size();
    view.byteLength = bytes.size();
    view.target = target;
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    buffer.insert(buffer.end(), first, first + bytes.size());
    return append_item(model_.bufferViews, std::move(view));
}

int GltfBuilder::add_accessor(int view, int component_type, int type, std::size_t count) {
    tinygltf::Accessor accessor;
    accessor.bufferView = view;
    accessor.componentType = component_type;
    accessor.type = type;
    accessor.count = count;
    return append_item(model_.accessors, std::move(accessor));
}

int GltfBuilder::add_floats(std::span<const std::byte> bytes, int components, Use use) {
    static_assert(TINYGLTF_TYPE_VEC2 == 2 && TINYGLTF_TYPE_VEC3 == 3 && TINYGLTF_TYPE_VEC4 == 4);
    return add_accessor(add_view(bytes, use == Use::vertices ? TINYGLTF_TARGET_ARRAY_BUFFER : 0),
                        TINYGLTF_COMPONENT_TYPE_FLOAT, components, bytes.size() / sizeof(float) / components);
}

int GltfBuilder::add_positions(const std::vector<glm::vec3>& positions) {
    glm::vec3 low = positions.front();
    glm::vec3 high = low;
    for (const glm::vec3& position : positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    const int accessor = add_vectors(positions);
    model_.accessors.back().minValues = {low.x, low.y, low.z};
    model_.accessors.back().maxValues = {high.x, high.y, high.z};
    return accessor;
}

int GltfBuilder::add_indices(const std::vector<std::uint32_t>& indices) {
    const auto add = [&](const auto& values, int component_type) {
        return add_accessor(add_view(std::as_bytes(std::span(values)), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER),
                            component_type, TINYGLTF_TYPE_SCALAR, values.size());
    };
    if (std::ranges::max(indices) >= strip_restart) return add(indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
    return add(std::vector<std::uint16_t>(indices.begin(), indices.end()), TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
}

int GltfBuilder::add_texture(const std::string& name, const Image& image, Codec codec, int edge) {
    std::ostringstream encoded;
    (codec == Codec::png ? write_png : write_jpeg)(encoded, image);
    tinygltf::Image source;
    source.name = name;
    source.mimeType = codec == Codec::png ? "image/png" : "image/jpeg";
    source.bufferView = add_view(std::as_bytes(std::span(encoded.view())), 0);

    tinygltf::Sampler sampler;
    sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
    sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
    sampler.wrapS = edge;
    sampler.wrapT = sampler.wrapS;

    tinygltf::Texture texture;
    texture.source = append_item(model_.images, std::move(source));
    texture.sampler = append_item(model_.samplers, std::move(sampler));
    return append_item(model_.textures, std::move(texture));
}

void GltfBuilder::declare(const tinygltf::ExtensionMap& extensions) {
    for (const auto& [extension, value] : extensions) {
        if (std::ranges::count(model_.extensionsUsed, extension) == 0) model_.extensionsUsed.push_back(extension);
    }
}

int GltfBuilder::add_material(tinygltf::Material material) {
    declare(material.extensions);
    return append_item(model_.materials, std::move(material));
}

void GltfBuilder::add_node(const std::string& name, std::vector<tinygltf::Primitive> primitives,
                           tinygltf::ExtensionMap extensions) {
    declare(extensions);
    for (tinygltf::Primitive& primitive : primitives) {
        if (primitive.mode < 0) primitive.mode = TINYGLTF_MODE_TRIANGLES;
    }
    tinygltf::Mesh mesh;
    mesh.name = name;
    mesh.primitives = std::move(primitives);
    tinygltf::Node node;
    node.name = name;
    node.mesh = append_item(model_.meshes, std::move(mesh));
    node.extensions = std::move(extensions);
    model_.scenes.front().nodes.push_back(append_item(model_.nodes, std::move(node)));
}

void GltfBuilder::write(std::ostream& out) const {
    tinygltf::TinyGLTF writer;
    // The images are already encoded, in the buffer.
    writer.SetImageWriter(nullptr, nullptr);
    writer.WriteGltfSceneToStream(&model_, out, false, true);
}

}  // namespace terrabake
