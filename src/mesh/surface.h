// A stored height field as a mesh that can be cut along its edges.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "core/mesh.h"
#include "terrabake/terrain.h"

namespace terrabake {

using SurfacePoint = std::array<std::int32_t, 3>;

/// Welded and without the base. X and Z are on the finest lattice that an export in floats keeps apart.
Mesh fine_surface(const Geometry& geometry);

/// Splits each edge at the point that `cut_of` gives, if any. It is asked once for each of an edge's faces, with the
/// ends in the same order. The new points need `weld_surface`.
void split_edges(Mesh& mesh,
                 const std::function<std::optional<SurfacePoint>(std::uint32_t from, std::uint32_t to)>& cut_of);

/// Makes one of all points with the same X and Z, and drops the triangles that this flattens.
void weld_surface(Mesh& mesh);

/// The lattice point nearest to that share of the way.
SurfacePoint point_between(const SurfacePoint& from, const SurfacePoint& to, double share);

/// How far the floor lies below y = 0, if there is a base.
std::optional<double> base_depth(const Geometry& geometry);

}  // namespace terrabake
