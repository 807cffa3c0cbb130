// Vertex normals as the area-weighted average of the faces around each vertex.
//
// A .tbk stores no normal that these functions give, so their results are part of the file format and must be the same
// to the bit everywhere. The sums are integers, and no step after them can be fused or reordered by a compiler.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// A vertex that its chunk's faces do not surround: it lies on the rim, a crease or a border with another chunk.
struct OpenVertex {
    Vertex vertex;
    std::uint32_t index = 0;
    std::uint32_t group = 0;               ///< Tells apart the sides of a crease. Zero shares with no other vertex.
    std::array<std::uint64_t, 3> faces{};  ///< The sum of its faces' cross products, in two's complement.
};

/// Gives each vertex of a chunk the normal of the chunk's own faces. Returns the open ones in order, in group zero.
std::vector<OpenVertex> derive_normals(const Lattice& lattice, std::span<Vertex> vertices,
                                       std::span<const std::uint16_t> strips);

/// Gives vertices of one position and group the normal of all their faces together. Reorders them.
void share_normals(const Lattice& lattice, std::span<OpenVertex> open_vertices);

}  // namespace terrabake
