#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "material/rules.h"
#include "scatter/grass/grass.h"
#include "scatter/grass/mask.h"
#include "world/dress/dresser.h"
#include "world/dress/planting.h"

namespace terrabake {

/// The tufts are laid out once, on the root, as a flat bake's are. Each tile stands those that it holds on its own
/// mesh.
class WorldGrass {
public:
    /// Grows the grass of a root that has all else. `world` has the water by which the rules were made.
    WorldGrass(Terrain& root, const Terrain& world, const WorldGrid& grid, const Heightfield& overview,
               const MaterialSet& set, const LayerRules& rules, const WorldDressOptions& options, Remarks& remarks);

    /// With no mesh and no texture.
    Grass tufts(const Planting& planting) const;

    /// At life size, the last level says where its meadow grows.
    GrassCover cover(const Planting& planting, const LayerRules& rules) const;

private:
    /// How many of the tufts, from the first on, a level has.
    std::size_t count_on(std::uint32_t level) const;
    glm::dvec2 place_of(std::uint32_t tuft) const;

    WorldGrid grid_;
    Grass all_;
    /// For each tuft, its finest tile's place along a Z curve, and its number. Sorted, so any tile's are one run.
    std::vector<std::pair<std::uint64_t, std::uint32_t>> by_tile_;
    GrassCover cover_;
    LayerValues densities_{};
    std::optional<GrassMask> mask_;
    float least_upness_;
    double tuft_height_;
};

}  // namespace terrabake
