// Vertex normals as the area-weighted average of the faces around each vertex.
//
// A .tbk stores no normal that these functions give, so every rounding in them, and its order, is part of the format.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// The sum of the cross products of faces, in lattice steps, as Z, X and Y. The fourth number fills a vector register.
using FaceSum = std::array<float, 4>;

/// Gives each vertex of a chunk the normal of the chunk's own faces, and returns their sums.
std::vector<FaceSum> derive_normals(const Lattice& lattice, std::span<Vertex> vertices,
                                    std::span<const std::uint16_t> strips);

/// The vertices that a chunk's faces do not surround, in order: those on the rim, a crease or the chunk's border.
std::vector<std::uint16_t> open_vertices(std::size_t vertex_count, std::span<const std::uint16_t> strips);

/// A vertex that may have copies in other chunks.
struct BorderVertex {
    Vertex vertex;
    std::uint32_t index = 0;  ///< In the whole geometry.
    std::uint32_t group = 0;  ///< Tells apart the sides of a crease.
    FaceSum faces{};
};

/// Gives vertices of one position and group the normal of all their faces together. Reorders them.
void share_normals(const Lattice& lattice, std::span<BorderVertex> border);

}  // namespace terrabake
