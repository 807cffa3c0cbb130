// Which tiles a world has, and where its outline runs through each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/heightfield.h"
#include "core/outline.h"
#include "mesh/base.h"
#include "mesh/cut/rings.h"
#include "world/bake/quadtree.h"

namespace terrabake::world {

class Footprint {
public:
    /// `outline` may be null, and lies in a rectangle of `size` metres.
    Footprint(const Quadtree& tree, const Outline* outline, const glm::dvec2& size);

    /// True of a tile on the finest level that has some of the inside, and of all above it. False beyond the grid.
    bool has(const TileKey& key) const;

    std::vector<TileKey> tiles_within(const TileKey& key, std::uint32_t level) const;
    OpenSides open_sides(const TileKey& key) const;

    /// For `cut_tile`; nothing if all of the tile is inside. Neighbours agree on where the rings cross their border.
    /// A coarse level has a simpler outline, which may have no rings left in a tile.
    std::optional<cut::Rings> rings_of(const TileKey& key) const;

    /// One cell of the tile, in which there is land. It stands in where the rings leave nothing.
    cut::Rings speck_of(const TileKey& key) const;

private:
    enum class Cover : std::uint8_t { none, part, all };

    struct Level {
        cut::Rings rings;
        std::vector<Cover> covers;  ///< By its own rings.
        std::vector<bool> has_tile;
    };

    std::size_t index_of(const TileKey& key) const;
    std::vector<Cover> find_covers(std::uint32_t level) const;
    cut::Rings clipped(const TileKey& key) const;

    Quadtree tree_;
    std::vector<Level> levels_;  ///< Empty with no outline.
};

}  // namespace terrabake::world
