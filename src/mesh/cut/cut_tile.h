#pragma once

#include <cstdint>
#include <optional>

#include "core/heightfield.h"
#include "mesh/cut/rings.h"
#include "mesh/mesher.h"

namespace terrabake::cut {

inline constexpr std::int32_t tile_steps_per_cell = 1024;

/// Cuts a mesh of at most 256 cells a side that was made with `shared_rim`, and keeps its rim the same as that of a
/// neighbour, cut or not. `rings` have `tile_steps_per_cell`. Nothing if too little is inside them to make a triangle.
std::optional<Mesh> cut_tile(const Heightfield& field, double height, double bound, const MeshResult& whole,
                             Rings rings);

}  // namespace terrabake::cut
