#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/mesh.h"

namespace terrabake {

/// Triangles by number, sorted into rectangles of the plan and in the mesh's order within each.
struct Partition {
    std::vector<std::uint32_t> triangles;
    std::vector<std::size_t> starts{0};  ///< Of each region, and the end of the last.

    std::size_t region_count() const { return starts.size() - 1; }
    std::span<const std::uint32_t> region(std::size_t number) const {
        return std::span(triangles).subspan(starts[number], starts[number + 1] - starts[number]);
    }
};

/// The regions hold about equally many triangles and about `target` at most, unless many lie above one another.
Partition partition_triangles(const Mesh& mesh, std::size_t target);

}  // namespace terrabake
