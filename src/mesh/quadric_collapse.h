#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "core/mesh.h"

namespace terrabake {

struct Simplified {
    std::vector<Triangle> triangles;
    double error = 0;  ///< An estimate, in the positions' unit.
};

/// Moves vertices onto their neighbours, one at a time, until `cap` triangles are left or every move would turn one
/// over. Its time does not depend on how many triangles meet at a vertex.
Simplified collapse_by_quadrics(std::span<const Triangle> triangles, std::span<const glm::dvec3> positions,
                                std::size_t cap);

}  // namespace terrabake
