#pragma once

#include <cstdint>
#include <span>

#include "tbk/bytes.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// Fills the strips and the vertices' positions.
void read_predicted_chunk(ByteReader& in, std::span<Vertex> vertices, std::span<std::uint16_t> strips);

}  // namespace terrabake::tbk
