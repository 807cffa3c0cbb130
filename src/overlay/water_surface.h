// The triangles that cover deep water.
#pragma once

#include <functional>
#include <glm/vec3.hpp>
#include <vector>

#include "core/outline.h"
#include "overlay/water.h"

namespace terrabake {

/// The ground's edges, wound as an outline's rings are.
std::vector<std::vector<glm::dvec3>> edges_in_metres(const Geometry& geometry);
Outline outline_of_edges(const std::vector<std::vector<glm::dvec3>>& edges);

/// Whether the water goes on into another tile along a piece of an edge.
using IsShared = std::function<bool(const glm::dvec3& from, const glm::dvec3& to)>;

/// Adds level triangles, within `outline`, over all water that is deeper than its ground. They run on under the land,
/// which keeps them few, and leaves no gap however the mesh strays from the field.
void add_water_surface(const WaterBodies& bodies, const Outline& outline, Water& water);

/// Adds upright faces from a closed edge of the ground to the water over it. The ground lies on the side of the edge
/// that the inside of an outline's ring does.
void add_cut_faces(const WaterBodies& bodies, const std::vector<glm::dvec3>& edge, Water& water,
                   const IsShared& is_shared = {});

}  // namespace terrabake
