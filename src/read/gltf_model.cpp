// The triangles of a glTF's scene at rest, with the base colour of each material.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include "core/maths.h"
#include "read/gltf_file.h"
#include "read/model_draft.h"

namespace terrabake {
namespace {

using GltfValue = tinygltf::Value;

const GltfValue& member_of(const GltfValue& object, const char* name) {
    static const GltfValue none;
    return object.Has(name) ? object.Get(name) : none;
}

const GltfValue& extension_in(const tinygltf::ExtensionMap& extensions, const char* name) {
    static const GltfValue none;
    const auto entry = extensions.find(name);
    return entry == extensions.end() ? none : entry->second;
}

double number_or(const GltfValue& value, double otherwise) {
    return value.IsNumber() ? value.GetNumberAsDouble() : otherwise;
}

int index_or(const GltfValue& value, int otherwise) {
    return value.IsInt() ? value.GetNumberAsInt() : otherwise;
}

glm::dvec4 vector_or(const GltfValue& value, glm::dvec4 otherwise) {
    for (int i = 0; i < static_cast<int>(std::min<std::size_t>(value.ArrayLen(), 4)); ++i) {
        otherwise[i] = number_or(value.Get(i), otherwise[i]);
    }
    return otherwise;
}

std::string without_percent_escapes(const std::string& uri) {
    std::string name;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char byte = uri[i];
        if (byte == '%' && i + 2 < uri.size() && std::from_chars(&uri[i + 1], &uri[i + 3], byte, 16).ptr == &uri[i + 3])
            i += 2;
        name += static_cast<char>(byte);
    }
    return name;
}

glm::dmat4 transform_of(const tinygltf::Node& node) {
    if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
    glm::dmat4 transform(1);
    if (node.translation.size() == 3) transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
    if (const std::vector<double>& q = node.rotation; q.size() == 4)
        transform *= glm::mat4_cast(glm::dquat(q[3], q[0], q[1], q[2]));
    if (node.scale.size() == 3) transform = glm::scale(transform, glm::make_vec3(node.scale.data()));
    return transform;
}

// Where a material's colour comes from.
struct BaseColour {
    glm::dvec4 factor{1};
    int texture = -1;
    int uv_set = 0;
    glm::dmat3x2 uv_transform{1};

    BaseColour() = default;

    explicit BaseColour(const tinygltf::Material& material) {
        const tinygltf::PbrMetallicRoughness& metallic = material.pbrMetallicRoughness;
        if (metallic.baseColorFactor.size() == 4) factor = glm::make_vec4(metallic.baseColorFactor.data());
        // Older libraries of models have this alone.
        const GltfValue& glossy = extension_in(material.extensions, "KHR_materials_pbrSpecularGlossiness");
        factor = vector_or(member_of(glossy, "diffuseFactor"), factor);
        texture = index_or(member_of(member_of(glossy, "diffuseTexture"), "index"), metallic.baseColorTexture.index);

        const GltfValue& moved = extension_in(metallic.baseColorTexture.extensions, "KHR_texture_transform");
        uv_set = index_or(member_of(moved, "texCoord"), metallic.baseColorTexture.texCoord);
        const glm::dvec4 scale = vector_or(member_of(moved, "scale"), glm::dvec4(1));
        const double angle = number_or(member_of(moved, "rotation"), 0);
        // Rounded to floats, so that the last bit of a maths library's answer cannot change a bake.
        const glm::dvec2 turn(glm::vec2(maths::cos(angle), maths::sin(angle)));
        uv_transform = {scale.x * glm::dvec2(turn.x, -turn.y), scale.y * glm::dvec2(turn.y, turn.x),
                        glm::dvec2(vector_or(member_of(moved, "offset"), glm::dvec4(0)))};
    }
};

class GltfScene {
public:
    GltfScene(Bytes file, std::filesystem::path folder)
        : folder_(std::move(folder)), gltf_(parse_gltf(file, folder_, draft_.files)) {}

    ModelDraft draft() && {
        std::vector<std::pair<int, glm::dmat4>> waiting;
        if (!gltf_.scenes.empty()) {
            for (const int root : gltf_item(gltf_.scenes, std::max(gltf_.defaultScene, 0)).nodes)
                waiting.emplace_back(root, 1);
        }
        std::vector<bool> is_visited(gltf_.nodes.size());
        for (std::size_t next = 0; next < waiting.size(); ++next) {
            const int number = waiting[next].first;
            const tinygltf::Node& node = gltf_item(gltf_.nodes, number);
            if (is_visited[number]) refuse_gltf("a node has two parents");
            is_visited[number] = true;
            const glm::dmat4 transform = waiting[next].second * transform_of(node);
            for (const int child : node.children) waiting.emplace_back(child, transform);
            if (node.mesh < 0) continue;
            for (const tinygltf::Primitive& primitive : gltf_item(gltf_.meshes, node.mesh).primitives)
                add(primitive, transform);
        }
        return std::move(draft_);
    }

private:
    int picture_of(int texture) {
        if (texture < 0) return -1;
        const int source = gltf_item(gltf_.textures, texture).source;
        if (source < 0) throw Error("its textures are WebP or KTX; export it again with PNG or JPEG");
        const auto [entry, is_new] = pictures_.try_emplace(source, static_cast<int>(draft_.pictures.size()));
        if (!is_new) return entry->second;
        const tinygltf::Image& image = gltf_item(gltf_.images, source);
        if (image.bufferView < 0 && image.image.empty()) {
            const std::optional<std::filesystem::path> file =
                find_named_file(folder_, without_percent_escapes(image.uri));
            if (!file) refuse_named_file(image.uri);
            draft_.pictures.emplace_back(*file);
        } else {
            const Bytes bytes =
                image.bufferView < 0 ? std::as_bytes(std::span(image.image)) : gltf_view_bytes(gltf_, image.bufferView);
            draft_.pictures.emplace_back(std::vector(bytes.begin(), bytes.end()));
        }
        return entry->second;
    }

    ModelDraft::Part& part_of_material(int number, const BaseColour& base) {
        const auto [entry, is_new] = parts_.try_emplace(number, draft_.parts.size());
        if (!is_new) return draft_.parts[entry->second];
        ModelDraft::Part& part = draft_.parts.emplace_back();
        part.picture = picture_of(base.texture);
        if (number >= 0 && gltf_.materials[number].alphaMode == "MASK")
            part.cutoff = gltf_.materials[number].alphaCutoff;
        if (number >= 0 && gltf_.materials[number].alphaMode == "BLEND") part.cutoff = 0.5F;
        return part;
    }

    // Empty where the primitive has none.
    std::vector<glm::vec4> attribute(const tinygltf::Primitive& primitive, const std::string& name) {
        const auto entry = primitive.attributes.find(name);
        if (entry == primitive.attributes.end()) return {};
        std::vector<glm::vec4> values = read_accessor(gltf_, entry->second);
        // Many small primitives can share one long accessor.
        values_read_ += values.size();
        check_model_size(values_read_ / 64, 0);
        return values;
    }

    // Three to a triangle.
    std::vector<std::size_t> corners_of(const tinygltf::Primitive& primitive, std::size_t vertices) const {
        std::vector<std::size_t> order(primitive.indices < 0 ? vertices : 0);
        std::iota(order.begin(), order.end(), 0);
        for (const glm::vec4& index :
             primitive.indices < 0 ? std::vector<glm::vec4>() : read_accessor(gltf_, primitive.indices)) {
            if (!(index.x >= 0 && index.x < static_cast<float>(vertices))) refuse_gltf("an index is out of range");
            order.push_back(static_cast<std::size_t>(index.x));
        }
        const bool is_fan = primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
        const bool is_strip = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP;
        std::vector<std::size_t> corners;
        for (std::size_t i = 0; i + 2 < order.size(); i += is_fan || is_strip ? 1 : 3) {
            const std::size_t odd = is_strip ? i % 2 : 0;
            corners.insert(corners.end(), {order[is_fan ? 0 : i], order[i + 1 + odd], order[i + 2 - odd]});
        }
        return corners;
    }

    void add(const tinygltf::Primitive& primitive, const glm::dmat4& transform) {
        if (primitive.mode >= TINYGLTF_MODE_POINTS && primitive.mode < TINYGLTF_MODE_TRIANGLES) return;
        const BaseColour base =
            primitive.material < 0 ? BaseColour() : BaseColour(gltf_item(gltf_.materials, primitive.material));
        const std::vector<glm::vec4> positions = attribute(primitive, "POSITION");
        const std::vector<glm::vec4> normals = attribute(primitive, "NORMAL");
        const std::vector<glm::vec4> uvs = attribute(primitive, "TEXCOORD_" + std::to_string(base.uv_set));
        const std::vector<glm::vec4> colours = attribute(primitive, "COLOR_0");
        std::vector<std::size_t> corners = corners_of(primitive, positions.size());
        ModelDraft::Part& part = part_of_material(primitive.material, base);
        triangles_ += corners.size() / 3;
        check_model_size(triangles_, parts_.size());

        const glm::dmat3 linear(transform);
        if (glm::determinant(linear) < 0) std::ranges::reverse(corners);
        const glm::dmat3 for_normals = glm::inverseTranspose(linear);
        for (const std::size_t i : corners) {
            const auto of = [i](const std::vector<glm::vec4>& values, float otherwise) {
                return glm::dvec3(i < values.size() ? values[i] : glm::vec4(otherwise));
            };
            part.corners.push_back({transform * glm::dvec4(of(positions, 0), 1), for_normals * of(normals, 0),
                                    base.uv_transform * glm::dvec3(glm::dvec2(of(uvs, 0)), 1),
                                    glm::dvec3(base.factor) * of(colours, 1)});
        }
    }

    std::filesystem::path folder_;
    ModelDraft draft_;
    tinygltf::Model gltf_;
    std::map<int, std::size_t> parts_;
    std::map<int, int> pictures_;
    std::size_t triangles_ = 0;
    std::size_t values_read_ = 0;
};

}  // namespace

ModelDraft draft_of_gltf(Bytes file, const std::filesystem::path& folder) {
    return GltfScene(file, folder).draft();
}

}  // namespace terrabake
