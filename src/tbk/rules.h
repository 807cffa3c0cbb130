// What makes a Terrain fit to draw. The reader holds every file to these rules, and the writer every Terrain.
#pragma once

#include <cstdint>
#include <span>

#include "terrabake/terrain.h"

namespace terrabake::tbk {

// Each of these returns what is wrong, or null.

const char* lattice_fault(const Lattice& lattice);
const char* strips_fault(const Chunk& chunk, std::span<const std::uint16_t> strips);
const char* texture_shape_fault(const Texture& texture, std::size_t level_count);

/// Everything but `strips_fault`, which takes long enough to be worth running chunk by chunk.
const char* terrain_fault(const Terrain& terrain);

}  // namespace terrabake::tbk
