// The triangles between an outline and the part of a mesh that lies clear of it.
#pragma once

#include <optional>
#include <span>

#include "core/mesh.h"
#include "mesh/adaptive/level_water.h"
#include "mesh/cut/delaunay.h"
#include "mesh/cut/fine_grid.h"
#include "mesh/height_lattice.h"

namespace terrabake::cut {

struct BandRules {
    const HeightLattice& lattice;
    double bound = 0;
    bool every_sample = false;                    ///< Gets a vertex, whatever its error.
    const adaptive::LevelWater* water = nullptr;  ///< To keep level, if any.

    /// Of a tile, whose neighbours have the same. The field's sides then get these vertices, and others only where the
    /// outline leaves a side, by rules that look at that side alone.
    std::span<const Corner> shared_rim;
};

/// Adds the band to `mesh`, whose open edges are `inner_edge`, and gives the number of edges along the outline.
/// Gives nothing and changes nothing if the rings touch or cross.
std::optional<std::size_t> add_band(Mesh& mesh, std::span<const Segment> inner_edge, const Rings& rings,
                                    const FineGrid& grid, const BandRules& rules);

}  // namespace terrabake::cut
