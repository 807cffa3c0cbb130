#include "write/glb/gltf_builder.h"

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <sstream>
#include <utility>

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

std::string picture_file(const Image& image, GltfBuilder::Codec codec) {
    std::ostringstream file;
    (codec == GltfBuilder::Codec::png ? write_png : write_jpeg)(file, image);
    return std::move(file).str();
}

/// That of the nearest power of two.
int nearest_exponent(double value) {
    return std::ilogb(value * std::sqrt(2.0));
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

Image level_within(const Texture& texture, int longest) {
    std::size_t level = 0;
    const std::uint32_t side = std::max(texture.width, texture.height);
    while (level + 1 < texture.levels.size() && static_cast<int>(side >> level) > longest) ++level;
    return decompress_level(texture, level);
}

GltfBuilder::GltfBuilder(bool is_compact, const GltfSite* site)
    : is_compact_(is_compact), site_(site), buffer_(is_compact), accessors_(model_.accessors, buffer_, is_compact) {
    model_.asset.generator = "terrabake";
    model_.defaultScene = append_item(model_.scenes, {});
    if (is_compact) model_.extensionsRequired = {"KHR_mesh_quantization", "EXT_meshopt_compression"};
    model_.extensionsUsed = model_.extensionsRequired;
}

int GltfBuilder::add_image(tinygltf::Image image, int edge) {
    tinygltf::Sampler sampler;
    sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
    sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
    sampler.wrapS = edge;
    sampler.wrapT = sampler.wrapS;

    tinygltf::Texture texture;
    texture.source = append_item(model_.images, std::move(image));
    texture.sampler = append_item(model_.samplers, std::move(sampler));
    return append_item(model_.textures, std::move(texture));
}

int GltfBuilder::add_texture(const std::string& name, const Image& image, Codec codec, int edge) {
    tinygltf::Image source;
    source.name = name;
    source.mimeType = codec == Codec::png ? "image/png" : "image/jpeg";
    source.bufferView = buffer_.add_picture(picture_file(image, codec));
    return add_image(std::move(source), edge);
}

int GltfBuilder::add_common_texture(const std::string& name, const std::string& key, const Texture& texture,
                                    int longest, int edge) {
    if (site_ == nullptr) return add_texture(name, level_within(texture, longest), Codec::png, edge);
    tinygltf::Image source;
    source.name = name;
    source.uri = site_->share_picture(key, [&] { return picture_file(level_within(texture, longest), Codec::png); });
    return add_image(std::move(source), edge);
}

void GltfBuilder::declare(const std::string& extension) {
    if (std::ranges::count(model_.extensionsUsed, extension) == 0) model_.extensionsUsed.push_back(extension);
}

int GltfBuilder::add_material(tinygltf::Material material) {
    for (const auto& [extension, value] : material.extensions) declare(extension);
    return append_item(model_.materials, std::move(material));
}

void GltfBuilder::start_node(const std::string& name, const std::optional<Lattice>& lattice) {
    next_node_ = name;
    frame_ = {};
    if (site_ == nullptr && !(is_compact_ && lattice)) return;
    // Powers of two take up most of each step. So the node's scale is nearly even, and keeps the normals' precision.
    const auto& [origin, step] = site_ != nullptr ? site_->lattice : *lattice;
    const double unit = std::ldexp(step[0], -nearest_exponent(step[0]));
    frame_.translation = glm::make_vec3(origin.data());
    glm::ivec3& exponents = frame_.exponents.emplace();
    for (int axis = 0; axis < 3; ++axis) {
        exponents[axis] = nearest_exponent(step[axis] / unit);
        frame_.scale[axis] = std::ldexp(step[axis], -exponents[axis]);
    }
}

tinygltf::Primitive& GltfBuilder::new_primitive() {
    if (next_node_) {
        tinygltf::Node node;
        node.name = model_.meshes.emplace_back().name = *std::exchange(next_node_, std::nullopt);
        node.mesh = static_cast<int>(model_.meshes.size()) - 1;
        const auto& [translation, scale, exponents] = frame_;
        if (translation != glm::dvec3(0)) node.translation = {translation.x, translation.y, translation.z};
        if (scale != glm::dvec3(1)) node.scale = {scale.x, scale.y, scale.z};
        model_.scenes.front().nodes.push_back(append_item(model_.nodes, std::move(node)));
    }
    return model_.meshes.back().primitives.emplace_back();
}

void GltfBuilder::add_primitive(GltfMesh mesh, const Frame& frame) {
    if (is_compact_) {
        weld_mesh(mesh);
        order_for_compression(mesh);
    }
    for (glm::dvec3& position : mesh.positions) position = (position - frame.translation) / frame.scale;
    if (frame.scale != glm::dvec3(1)) {
        for (glm::vec3& normal : mesh.normals) normal = unit_or_up(glm::dvec3(normal) * frame.scale);
        for (glm::vec3& tangent : mesh.tangents) tangent = unit_or_up(glm::dvec3(tangent) / frame.scale);
    }

    tinygltf::Primitive& primitive = new_primitive();
    primitive.material = mesh.material;
    primitive.mode = mesh.indices.empty() ? TINYGLTF_MODE_LINE : TINYGLTF_MODE_TRIANGLES;
    if (!mesh.indices.empty()) primitive.indices = accessors_.add_triangles(mesh.indices);
    auto& attributes = primitive.attributes;
    attributes["POSITION"] = accessors_.add_positions(mesh.positions, frame.exponents, GltfBuffer::Use::vertices);
    if (!mesh.normals.empty()) attributes["NORMAL"] = accessors_.add_normals(mesh.normals);
    if (!mesh.tangents.empty()) attributes["TANGENT"] = accessors_.add_tangents(mesh.tangents);
    if (!mesh.colours.empty()) attributes["COLOR_0"] = accessors_.add_colours(mesh.colours);
    if (!mesh.coordinates.empty()) {
        attributes["TEXCOORD_0"] = accessors_.add_coordinates(mesh.coordinates, mesh.coordinate_bits);
    }
}

void GltfBuilder::add_mesh(GltfMesh mesh) {
    if (mesh.positions.empty()) return;
    if (site_ != nullptr) site_->move_mesh(mesh);
    add_primitive(std::move(mesh), frame_);
}

void GltfBuilder::add_instanced(const std::string& name, std::vector<GltfMesh> meshes,
                                std::vector<GltfInstance> instances) {
    if (meshes.empty() || instances.empty()) return;
    start_node(name);
    double reach = 0;
    for (GltfMesh& mesh : meshes) {
        for (const glm::dvec3& position : mesh.positions) reach = std::max(reach, glm::length(position));
        add_primitive(std::move(mesh), {});
    }
    if (site_ != nullptr) site_->move_instances(instances, reach);

    std::vector<glm::dvec3> positions;
    std::vector<glm::quat> rotations;
    std::vector<glm::vec3> scales;
    std::vector<glm::vec3> colours;
    for (const GltfInstance& instance : instances) {
        positions.push_back(instance.position - frame_.translation);
        rotations.push_back(instance.rotation);
        scales.emplace_back(instance.scale);
        colours.push_back(instance.colour);
    }
    using tinygltf::Value;
    const Value::Object attributes{
        {"TRANSLATION", Value(accessors_.add_positions(positions, frame_.exponents, GltfBuffer::Use::instances))},
        {"ROTATION", Value(accessors_.add_rotations(rotations))},
        {"SCALE", Value(accessors_.add_factors(scales))},
        {"_COLOR_0", Value(accessors_.add_factors(colours))}};
    const std::string extension = "EXT_mesh_gpu_instancing";
    declare(extension);
    model_.nodes.back().extensions[extension] = Value(Value::Object{{"attributes", Value(attributes)}});
}

void GltfBuilder::add_plain(const PlainMesh& mesh) {
    if (mesh.indices.empty()) return;
    start_node(mesh.name);
    tinygltf::Primitive& primitive = new_primitive();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.indices = accessors_.add_triangles(mesh.indices);
    for (const auto& [name, components, values] : mesh.attributes) {
        primitive.attributes[name] = accessors_.add_plain(values, components, name == "POSITION");
    }
}

void GltfBuilder::write(std::ostream& out) const {
    tinygltf::TinyGLTF writer;
    // The images are already encoded.
    writer.SetImageWriter(nullptr, nullptr);
    std::ostringstream json;
    writer.WriteGltfSceneToStream(&model_, json, false, false);
    buffer_.write_glb(out, json.view());
}

}  // namespace terrabake
