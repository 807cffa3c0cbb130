#include "tbk/decode/meshopt_streams.h"

#include <meshoptimizer.h>

namespace terrabake::tbk {

void read_rows(ByteReader& in, std::span<std::byte> rows, std::size_t row_bytes) {
    const std::span<const std::byte> coded = in.take_list();
    require(meshopt_decodeVertexBuffer(rows.data(), rows.size() / row_bytes, row_bytes,
                                       reinterpret_cast<const unsigned char*>(coded.data()), coded.size()) == 0,
            "a table does not decode");
}

void read_indices(ByteReader& in, std::span<std::uint16_t> indices) {
    const std::span<const std::byte> coded = in.take_list();
    require(meshopt_decodeIndexSequence(indices.data(), indices.size(), sizeof(std::uint16_t),
                                        reinterpret_cast<const unsigned char*>(coded.data()), coded.size()) == 0,
            "a chunk's indices do not decode");
}

}  // namespace terrabake::tbk
