#pragma once

#include <string>

#include "read/sample_files.h"

namespace terrabake::test {

/// A GLB's JSON and the buffer after it.
inline std::string glb_around(std::string json, std::string buffer) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    buffer.resize((buffer.size() + 3) / 4 * 4);
    const std::string chunks =
        little(json.size(), 4) + "JSON" + json + little(buffer.size(), 4) + "BIN" + '\0' + buffer;
    return "glTF" + little(2, 4) + little(12 + chunks.size(), 4) + chunks;
}

/// A unit square as a strip, its positions and texture coordinates interleaved, then its picture at byte 84.
inline std::string glb_buffer() {
    return float_bytes({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 1, 0, 1, 1}) + big(0x00010203, 4) +
           PngFile{3, 1, {9, 0, 9, 52, 9, 255}, 8, PngFile::grey_alpha}.bytes();
}

/// `image` is the members that say where its one picture is.
inline std::string glb_json(const std::string& image = R"("bufferView":2,"mimeType":"image/png")") {
    const std::size_t bytes = glb_buffer().size();
    return R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],)"
           R"("nodes":[{"translation":[0,5,0],"children":[1]},{"scale":[-1,2,1],"mesh":0}],)"
           R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"indices":2,"mode":5,"material":0}]}],)"
           R"("materials":[{"alphaMode":"MASK","alphaCutoff":0.2,"pbrMetallicRoughness":{"baseColorFactor":[1,0.2159,0,1],)"
           R"("baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[2,2],"offset":[0.5,0]}}}}}],)"
           R"("accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},)"
           R"({"bufferView":0,"byteOffset":12,"componentType":5126,"count":4,"type":"VEC2"},)"
           R"({"bufferView":1,"componentType":5121,"count":4,"type":"SCALAR"}],)"
           R"("bufferViews":[{"buffer":0,"byteLength":80,"byteStride":20},{"buffer":0,"byteOffset":80,"byteLength":4},)"
           R"({"buffer":0,"byteOffset":84,"byteLength":)" +
           std::to_string(bytes - 84) + R"(}],"buffers":[{"byteLength":)" + std::to_string(bytes) +
           R"(}],"textures":[{"source":0}],"images":[{)" + image + "}]}";
}

inline std::string glb_file() {
    return glb_around(glb_json(), glb_buffer());
}

inline std::string glb_file(const std::string& image) {
    return glb_around(glb_json(image), glb_buffer());
}

}  // namespace terrabake::test
