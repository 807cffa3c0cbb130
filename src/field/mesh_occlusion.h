#pragma once

#include <cstdint>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// `Terrain::vertex_occlusion` for any mesh, overhangs and rooms included: for each vertex, the share of the light
/// from all round that the faces nearby let through, of 255. It is 255 on any plane, and on the base.
/// The time is in step with the triangles, whatever their shape.
std::vector<std::uint8_t> mesh_occlusion(const Geometry& geometry);

}  // namespace terrabake
