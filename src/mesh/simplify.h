#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <span>

#include "core/mesh.h"

namespace terrabake {

/// Leaves from 1 to `cap` triangles, on the same points, and gives an estimate of the error in metres.
/// `exact` has the points' positions before they were rounded.
double simplify_mesh(Mesh& mesh, std::span<const glm::dvec3> exact, std::size_t cap);

}  // namespace terrabake
