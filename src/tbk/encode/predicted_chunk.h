#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "tbk/bytes.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// Empty unless the chunk has the form that `pack_geometry` gives: vertices in the order of their first use, and no
/// degenerate triangles but the turns of strips. `open` is the result of `open_vertices`.
std::optional<Bytes> encode_predicted_chunk(std::span<const Vertex> vertices, std::span<const std::uint16_t> strips,
                                            std::span<const std::uint16_t> open);

}  // namespace terrabake::tbk
