#include "tbk/encode/meshopt_streams.h"

#include <meshoptimizer.h>

#include "terrabake/terrain.h"

namespace terrabake::tbk {

void pin_meshopt_versions() {
    // Once, since several terrains may be written at the same time.
    [[maybe_unused]] static const bool pinned = [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
        return true;
    }();
}

void write_rows(ByteWriter& out, std::span<const std::byte> rows, std::size_t row_bytes) {
    pin_meshopt_versions();
    const std::size_t count = rows.size() / row_bytes;
    std::vector<unsigned char> coded(meshopt_encodeVertexBufferBound(count, row_bytes));
    coded.resize(meshopt_encodeVertexBuffer(coded.data(), coded.size(), rows.data(), count, row_bytes));
    out.list(coded);
}

void write_indices(ByteWriter& out, std::span<const std::uint16_t> indices) {
    pin_meshopt_versions();
    const std::vector<unsigned> wide(indices.begin(), indices.end());
    std::vector<unsigned char> coded(meshopt_encodeIndexSequenceBound(wide.size(), max_chunk_vertices + 1));
    coded.resize(meshopt_encodeIndexSequence(coded.data(), coded.size(), wide.data(), wide.size()));
    out.list(coded);
}

}  // namespace terrabake::tbk
