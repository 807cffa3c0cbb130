#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "mesh/cut/fine_grid.h"
#include "mesh/cut/rings.h"

namespace terrabake::cut {

/// The edges of rings, listed under the squares of a grid that they pass through.
class EdgeIndex {
public:
    EdgeIndex(const Rings& rings, const FineGrid& grid);

    /// Whether an edge comes within about `margin` steps of a triangle of positive area.
    bool comes_near(const std::array<Corner, 3>& triangle, std::int32_t margin) const;

private:
    /// Calls `visit(square)` for those that a box touches, until it returns true.
    template <class Visit>
    bool any_square(const Corner& low, const Corner& high, Visit visit) const;

    std::int32_t side_;
    Corner last_;
    std::vector<std::vector<std::array<Corner, 2>>> squares_;
};

}  // namespace terrabake::cut
