#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// Corner indices, counter-clockwise seen from the front.
using Triangle = std::array<std::uint32_t, 3>;

/// Triangles as a file gave them, in its own units.
struct SourceMesh {
    std::vector<glm::dvec3> positions;
    std::vector<Triangle> triangles;
};

/// A welded mesh whose points are already quantised, so that what is measured on it holds in the stored file.
struct Mesh {
    Lattice lattice;
    std::vector<std::array<std::int32_t, 3>> points;
    std::vector<Triangle> triangles;
    std::size_t band_triangles = 0;  ///< The last so many run along an outline, and alone have points between samples.
};

}  // namespace terrabake
