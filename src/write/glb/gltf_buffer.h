// The binary part of a GLB, and its container. tinygltf cannot describe a compressed view, so this does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <string_view>

namespace terrabake {

/// Each `add` returns the index of a buffer view.
class GltfBuffer {
public:
    enum class Use { vertices, instances, indices };
    /// What a decoder of EXT_meshopt_compression does to the rows afterwards.
    enum class Filter { none, octahedral, quaternion, exponential };

    /// With `compresses`, all but pictures go through EXT_meshopt_compression.
    explicit GltfBuffer(bool compresses) : compresses_(compresses) {}

    int add_picture(std::string_view file);

    int add_bytes(std::span<const std::byte> bytes, std::size_t stride, Use use, Filter filter);

    template <class Rows>
    int add_rows(const Rows& rows, Use use, Filter filter = Filter::none) {
        return add_bytes(std::as_bytes(std::span(rows)), sizeof rows[0], use, filter);
    }

    /// Of 2 or 4 bytes each.
    int add_triangles(std::span<const std::uint32_t> indices, std::size_t index_bytes);

    /// `json` is an object with all but the buffers and their views. Throws Error past the format's 4 GB.
    void write_glb(std::ostream& out, std::string_view json) const;

private:
    int add_compressed(std::span<const std::byte> coded, std::size_t count, std::size_t stride, Use use, Filter filter);
    std::string store(std::span<const std::byte> bytes);
    int add_view(std::string_view members);

    bool compresses_;
    std::string bytes_;
    std::uint64_t decoded_bytes_ = 0;  ///< Of the buffer that a decoder fills.
    std::string views_;                ///< As JSON.
    int view_count_ = 0;
};

}  // namespace terrabake
