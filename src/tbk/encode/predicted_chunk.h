#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/vertex_normals.h"
#include "tbk/bytes.h"

namespace terrabake::tbk {

/// Empty unless the chunk has the form that `pack_geometry` gives: vertices in the order of their first use, and no
/// degenerate triangles but the turns of strips. `open_vertices` are those of `derive_normals`.
std::optional<Bytes> encode_predicted_chunk(std::span<const Vertex> vertices, std::span<const std::uint16_t> strips,
                                            std::span<const OpenVertex> open_vertices);

}  // namespace terrabake::tbk
