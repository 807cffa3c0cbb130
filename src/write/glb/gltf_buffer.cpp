#include "write/glb/gltf_buffer.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "core/units.h"
#include "tbk/encode/meshopt_streams.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

std::uint64_t whole_words(std::uint64_t bytes) {
    return (bytes + 3) / 4 * 4;
}

std::string members_for(GltfBuffer::Use use, std::size_t stride) {
    if (use == GltfBuffer::Use::vertices) return fmt::format(R"(,"byteStride":{},"target":34962)", stride);
    return use == GltfBuffer::Use::indices ? R"(,"target":34963)" : "";
}

void write_words(std::ostream& out, std::initializer_list<std::uint64_t> words) {
    for (const std::uint64_t word : words) {
        for (int shift = 0; shift < 32; shift += 8) out.put(static_cast<char>(word >> shift));
    }
}

}  // namespace

std::string GltfBuffer::store(std::span<const std::byte> bytes) {
    const std::size_t offset = bytes_.size();
    bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    bytes_.resize(whole_words(bytes_.size()));
    return fmt::format(R"("buffer":0,"byteOffset":{},"byteLength":{})", offset, bytes.size());
}

int GltfBuffer::add_view(std::string_view members) {
    views_ += fmt::format("{}{{{}}}", view_count_ > 0 ? "," : "", members);
    return view_count_++;
}

int GltfBuffer::add_picture(std::string_view file) {
    return add_view(store(std::as_bytes(std::span(file))));
}

int GltfBuffer::add_compressed(std::span<const std::byte> coded, std::size_t count, std::size_t stride, Use use,
                               Filter filter) {
    constexpr std::array filter_members{"", R"(,"filter":"OCTAHEDRAL")", R"(,"filter":"QUATERNION")",
                                        R"(,"filter":"EXPONENTIAL")"};
    const std::uint64_t offset = decoded_bytes_;
    decoded_bytes_ += whole_words(count * stride);
    return add_view(fmt::format(R"("buffer":1,"byteOffset":{},"byteLength":{}{},"extensions":)"
                                R"({{"EXT_meshopt_compression":{{{},"byteStride":{},"count":{},"mode":"{}"{}}}}})",
                                offset, count * stride, members_for(use, stride), store(coded), stride, count,
                                use == Use::indices ? "TRIANGLES" : "ATTRIBUTES",
                                filter_members[static_cast<std::size_t>(filter)]));
}

int GltfBuffer::add_bytes(std::span<const std::byte> bytes, std::size_t stride, Use use, Filter filter) {
    if (!compresses_) return add_view(store(bytes) + members_for(use, stride));
    tbk::pin_meshopt_versions();
    const std::size_t count = bytes.size() / stride;
    std::vector<unsigned char> coded(meshopt_encodeVertexBufferBound(count, stride));
    coded.resize(meshopt_encodeVertexBuffer(coded.data(), coded.size(), bytes.data(), count, stride));
    return add_compressed(std::as_bytes(std::span(coded)), count, stride, use, filter);
}

int GltfBuffer::add_triangles(std::span<const std::uint32_t> indices, std::size_t index_bytes) {
    if (!compresses_) {
        if (index_bytes == 4) return add_rows(indices, Use::indices);
        return add_rows(std::vector<std::uint16_t>(indices.begin(), indices.end()), Use::indices);
    }
    tbk::pin_meshopt_versions();
    std::vector<unsigned char> coded(meshopt_encodeIndexBufferBound(indices.size(), std::ranges::max(indices) + 1));
    coded.resize(meshopt_encodeIndexBuffer(coded.data(), coded.size(), indices.data(), indices.size()));
    return add_compressed(std::as_bytes(std::span(coded)), indices.size(), index_bytes, Use::indices, Filter::none);
}

void GltfBuffer::write_glb(std::ostream& out, std::string_view json) const {
    std::string text(json.substr(0, json.rfind('}')));
    if (view_count_ > 0) {
        text += fmt::format(R"(,"bufferViews":[{}],"buffers":[{{"byteLength":{}}})", views_, bytes_.size());
        if (decoded_bytes_ > 0) {
            text +=
                fmt::format(R"(,{{"byteLength":{},"extensions":{{"EXT_meshopt_compression":{{"fallback":true}}}}}})",
                            decoded_bytes_);
        }
        text += ']';
    }
    text += '}';
    text.resize(whole_words(text.size()), ' ');

    const std::uint64_t length = 20 + std::uint64_t{text.size()} + (bytes_.empty() ? 0 : 8 + bytes_.size());
    if (length > std::numeric_limits<std::uint32_t>::max()) {
        throw Error(
            fmt::format("the GLB would be {}, past the format's limit; write 3D Tiles, or bake with lower "
                        "--max-triangles or --grass",
                        format_bytes(length)));
    }
    constexpr std::uint64_t magic = 0x46546C67;
    constexpr std::uint64_t json_chunk = 0x4E4F534A;
    constexpr std::uint64_t binary_chunk = 0x004E4942;
    write_words(out, {magic, 2, length, text.size(), json_chunk});
    out << text;
    if (bytes_.empty()) return;
    write_words(out, {bytes_.size(), binary_chunk});
    out << bytes_;
}

}  // namespace terrabake
