#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "core/mesh.h"

namespace terrabake::bundle {

/// Whether every point of each surface is within `bound` of the other. True is proven for whole triangles, and not
/// only at samples. False may also mean that it was too close to call.
bool lie_within(std::span<const glm::dvec3> points, std::span<const Triangle> one, std::span<const Triangle> other,
                double bound);

}  // namespace terrabake::bundle
