// What is settled about a world before its first tile. It depends on the source and the options alone.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/outline.h"
#include "mesh/mesher.h"
#include "place/shaped_source.h"
#include "world/bake/footprint.h"
#include "world/bake/level_grids.h"
#include "world/bake/quadtree.h"
#include "world/dress/dresser.h"

namespace terrabake::world {

struct WorldOptions {
    std::optional<double> max_error;  ///< Of the finest level, in metres.
    Effort effort = Effort::normal;
    std::optional<double> base;
    const Outline* outline = nullptr;
};

/// The cells along a side of a block, which is the part of the full grid that is held in memory at once.
int block_side(const ShapedSource& source, int tile_cells);

class Plan {
public:
    /// `whole` and `dress` are as for a `WorldDresser`, but for the quadtree's own figures. The source and the set must
    /// outlive it.
    Plan(const ShapedSource& source, Terrain whole, const WorldOptions& options, const MaterialSet& set,
         WorldDressOptions dress, Remarks& remarks);

    const Terrain& whole() const { return whole_; }
    const Quadtree& tree() const { return tree_; }
    const Footprint& footprint() const { return footprint_; }
    WorldDresser& dresser() { return *dresser_; }

    /// The level whose tiles are the blocks. Those above it come from the overview.
    std::uint32_t block_level() const;

    /// Every level within a tile, from the source, as the dresser needs them.
    Pyramid read(const TileKey& key) const;
    const Pyramid& upper_levels() const { return *upper_levels_; }
    Heightfield field_of(const TileKey& key) const;

    /// Cut to the outline. Its errors say nothing of the full grid, which takes a `Gauge`.
    MeshResult mesh(const TileKey& key, const Heightfield& field) const;

    /// With its base, and ready to be dressed.
    Terrain pack(const TileKey& key, MeshResult mesh) const;

    glm::dvec2 cell_size() const;

private:
    double choose_finest_bound(Remarks& remarks) const;

    const ShapedSource& source_;
    Terrain whole_;
    WorldOptions options_;
    ShapedField overview_;
    double lattice_height_;  ///< Never zero, since a tile would then take its own width for it.
    Quadtree tree_;
    Footprint footprint_;
    std::optional<WorldDresser> dresser_;
    std::optional<Pyramid> upper_levels_;
    std::vector<double> bounds_;  ///< To which each level is meshed, against its own grid.
};

}  // namespace terrabake::world
