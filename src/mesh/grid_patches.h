#pragma once

#include <cstddef>
#include <optional>

#include "core/mesh.h"
#include "mesh/strips.h"

namespace terrabake {

/// Cuts a regular grid into rectangles of straight strips, which have no turns and take no search.
class GridPatches {
public:
    /// Empty unless the mesh is laid out as `mesh_grid` does it. A patch has about `target` triangles at most.
    static std::optional<GridPatches> of(const Mesh& mesh, std::size_t target);

    std::size_t count() const { return patches_along_ * patches_across_; }
    StripPatch patch(std::size_t number) const;

private:
    GridPatches(std::size_t columns, std::size_t rows, std::size_t target);

    std::size_t columns_;
    bool along_z_;  // The way that strips run.
    std::size_t cells_along_;
    std::size_t cells_across_;
    std::size_t bands_;
    std::size_t patches_along_;
    std::size_t patches_across_;
};

}  // namespace terrabake
