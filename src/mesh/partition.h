#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/mesh.h"

namespace terrabake {

/// Consecutive triangles of a mesh.
struct TriangleRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// Sorts the triangles into rectangles of the plan, each in the mesh's order. The rectangles hold about equally many
/// and about `target` at most, unless many triangles lie above one another.
std::vector<std::vector<TriangleRun>> partition_triangles(const Mesh& mesh, std::size_t target);

}  // namespace terrabake
