#include "read/gltf_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "read/companions.h"
#include "read/model_draft.h"
#include "read/text.h"

namespace terrabake {
namespace {

// tinygltf copies extras and extensions by recursion.
void check_json_depth(std::string_view json) {
    constexpr int deepest = 64;
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < json.size(); ++i) {
        const char c = json[i];
        if (c == '\\') ++i;
        if (c == '"') quoted = !quoted;
        if (!quoted) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
        if (depth > deepest) refuse_gltf(fmt::format("its JSON is nested past the limit of {}", deepest));
    }
}

struct BufferFiles {
    const std::filesystem::path& folder;
    std::vector<std::filesystem::path>& read;
    std::uint64_t bytes_left = limits::model_file_bytes;
};

bool read_buffer_file(std::vector<unsigned char>* bytes, std::string*, const std::string& name, void* context) {
    // Pictures are read later, and only those that give colour.
    if (is_one_of(extension_of(name), {".png", ".jpg", ".jpeg", ".webp", ".ktx2", ".dds", ".tga", ".bmp"}))
        return false;
    BufferFiles& files = *static_cast<BufferFiles*>(context);
    const std::optional<std::filesystem::path> file = find_named_file(files.folder, name);
    if (!file) refuse_named_file(name);
    const std::vector<std::byte> content = read_file_bytes(files.read.emplace_back(*file), files.bytes_left);
    files.bytes_left -= content.size();
    bytes->assign(text_of(content).begin(), text_of(content).end());
    return true;
}

// The bytes of a buffer's view have not been checked to lie within it, and are not touched here.
bool keep_picture(tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* bytes,
                  int size, void*) {
    if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
    return true;
}

float component_at(Bytes bytes, std::size_t offset, const tinygltf::Accessor& accessor) {
    const auto scaled = [&](double value, double most) {
        return static_cast<float>(accessor.normalized ? std::max(value / most, -1.0) : value);
    };
    switch (accessor.componentType) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return scaled(static_cast<std::int8_t>(little_endian_at(bytes, offset, 1)), 127);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return scaled(little_endian_at(bytes, offset, 1), 255);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return scaled(static_cast<std::int16_t>(little_endian_at(bytes, offset, 2)), 32767);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return scaled(little_endian_at(bytes, offset, 2), 65535);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            // Exact for any index within the limit on triangles.
            return static_cast<float>(little_endian_at(bytes, offset, 4));
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return std::bit_cast<float>(little_endian_at(bytes, offset, 4));
        default:
            refuse_gltf("an accessor has no known type");
    }
}

}  // namespace

void refuse_gltf(std::string_view cause) {
    throw Error(fmt::format("this glTF is damaged: {}; export it again", cause));
}

tinygltf::Model parse_gltf(Bytes file, const std::filesystem::path& folder, std::vector<std::filesystem::path>& files) {
    const bool is_binary = text_of(file).starts_with("glTF");
    if (is_binary && little_endian_at(file, 4, 4) != 2) throw Error("it is not glTF 2.0; export it again as that");
    if (is_binary) {
        file = part_of(file, 0, little_endian_at(file, 8, 4));
        for (std::uint64_t chunk = 12; chunk < file.size();) {
            chunk += 8 + part_of(file, chunk + 8, little_endian_at(file, chunk, 4)).size();
        }
    }
    const std::string_view json = text_of(is_binary ? part_of(file, 20, little_endian_at(file, 12, 4)) : file);
    check_json_depth(json);
    // tinygltf would call these damaged.
    for (const char* packing : {"KHR_draco_mesh_compression", "EXT_meshopt_compression"}) {
        if (json.find(packing) == std::string_view::npos) continue;
        throw Error(fmt::format("its mesh is packed with {}; export it again without compression", packing));
    }

    BufferFiles buffers{folder, files};
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader(keep_picture, nullptr);
    loader.SetFsCallbacks({.FileExists = [](const std::string&, void*) { return true; },
                           .ExpandFilePath = [](const std::string& name, void*) { return name; },
                           .ReadWholeFile = read_buffer_file,
                           .user_data = &buffers});
    tinygltf::Model gltf;
    std::string failure;
    std::string unheard;
    const auto size = static_cast<unsigned>(file.size());
    const bool is_read = is_binary
                             ? loader.LoadBinaryFromMemory(&gltf, &failure, &unheard,
                                                           reinterpret_cast<const unsigned char*>(file.data()), size)
                             : loader.LoadASCIIFromString(&gltf, &failure, &unheard, json.data(), size, "");
    if (!is_read) refuse_gltf(one_line(trimmed(failure)));
    return gltf;
}

Bytes gltf_view_bytes(const tinygltf::Model& gltf, int view) {
    const tinygltf::BufferView& place = gltf_item(gltf.bufferViews, view);
    return part_of(std::as_bytes(std::span(gltf_item(gltf.buffers, place.buffer).data)), place.byteOffset,
                   place.byteLength);
}

std::vector<glm::vec4> read_accessor(const tinygltf::Model& gltf, int number) {
    const tinygltf::Accessor& accessor = gltf_item(gltf.accessors, number);
    if (accessor.sparse.isSparse) throw Error("its mesh has sparse accessors; export it again without them");
    check_model_size(accessor.count / 3, 0);
    const Bytes view = gltf_view_bytes(gltf, accessor.bufferView);
    const int stride = accessor.ByteStride(gltf.bufferViews[accessor.bufferView]);
    const int components = tinygltf::GetNumComponentsInType(accessor.type);
    const std::size_t size = tinygltf::GetComponentSizeInBytes(accessor.componentType);
    if (stride < 1 || components < 1 || components > 4) refuse_gltf("an accessor has no known type");
    if (accessor.count == 0) return {};
    const Bytes bytes = part_of(view, accessor.byteOffset, (accessor.count - 1) * stride + components * size);
    std::vector<glm::vec4> values(accessor.count, glm::vec4(1));
    for (std::size_t i = 0; i < values.size(); ++i) {
        for (int c = 0; c < components; ++c) values[i][c] = component_at(bytes, i * stride + c * size, accessor);
    }
    return values;
}

}  // namespace terrabake
