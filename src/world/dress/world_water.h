#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/remarks.h"
#include "material/geography.h"
#include "world/dress/dresser.h"
#include "world/dress/site.h"
#include "world/dress/water_guide.h"

namespace terrabake {

/// The seas and lakes of a world.
class WorldWater {
public:
    /// Searches the overview, or `picked` in its place, and levels its voids that are water. Gives `world` the map
    /// that a flat bake would have, for the rules to read.
    WorldWater(Terrain& world, const WorldGrid& grid, ShapedField& overview, std::vector<float> picked,
               const MaterialSet& set, const WorldDressOptions& options, Remarks& remarks);

    /// The samples are `spacing` apart, and `first` of them come before these.
    void level_voids(Heightfield& samples, std::span<const std::uint8_t> voids, const glm::ivec2& first,
                     const glm::dvec2& spacing) const;

    /// For a tile that has its geometry.
    Water fill(const Terrain& tile, const TileSite& site) const;

private:
    WaterBodies search(const Terrain& world, ShapedField& picks, const MaterialSet& set,
                       const WorldDressOptions& options, Remarks& remarks);
    WaterBodies bodies_at(const TileSite& site) const;
    Image map_of(const WaterBodies& bodies, const TileSite& site) const;
    void add_triangles(const Terrain& tile, const TileSite& site, const WaterBodies& bodies, Water& water) const;

    glm::dvec2 size_;
    bool is_full_grid_;
    WaterGuide guide_;
    bool levels_voids_ = false;
    std::optional<WaterGuide> void_guide_;  ///< Where the water that is shown is not the water that was found.
    Heightfield void_shifts_;               ///< By how much levelling the water moved the overview's voids.
    float deepest_ = 0;
    Image whole_map_;
    ShoreDistance shore_{Water{}};
};

}  // namespace terrabake
