// Tiles of different levels do not meet exactly. A wall that hangs from the higher one closes the gap (Ulrich,
// "Rendering Massive Terrains using Chunked Level of Detail Control", 2002).
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "core/ground.h"
#include "core/plinth.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Where a tile's surface ends. `world` is the root's ground, which tells an inner border from the world's own edge.
std::vector<Rim> rims_of_tile(const Terrain& tile, const Ground& world);

/// The edges that are not outer ones, as pairs of vertices from left to right as seen from outside the tile.
std::vector<std::array<std::uint32_t, 2>> inner_edges(const Geometry& geometry, std::span<const Rim> rims);

/// Appends chunks that hang `depth` metres from the inner edges, with their normals and weights. In these chunks the
/// even vertices lie on the rim, and each odd one below the one before it.
void add_skirts(Terrain& tile, std::span<const Rim> rims, double depth);

/// A skirt is shaded as if the surface went on. This is how far it would have gone for each metre that the skirt hangs
/// under a vertex of the rim.
glm::vec3 skirt_unfolding(const Terrain& tile, const Vertex& vertex);

inline void add_skirts(Terrain& tile, const Ground& world, double depth) {
    add_skirts(tile, rims_of_tile(tile, world), depth);
}

}  // namespace terrabake
