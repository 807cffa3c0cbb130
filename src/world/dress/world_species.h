#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "core/remarks.h"
#include "scatter/habits.h"
#include "world/dress/planting.h"

namespace terrabake {

/// Trees, bushes and the like, on one grid over the whole world for each species. A coarser level keeps the point of
/// one cell in each square of four.
class WorldSpecies {
public:
    /// `world` has the water by which the rules were made. All but the remarks must outlive it.
    WorldSpecies(const Terrain& world, const WorldGrid& grid, const Heightfield& overview, const MaterialSet& set,
                 const LayerRules& rules, std::uint64_t seed, Remarks& remarks);

    bool is_empty() const { return kinds_.empty(); }

    /// All of the species, in one order on every tile. Only the root's have meshes.
    std::vector<Species> place(const Planting& planting) const;

private:
    struct Point {
        glm::dvec2 place;
        std::uint64_t key;  ///< Its rank, and the seed of all else about it.
    };

    struct Kind {
        Kind(const SpeciesRules& species, const LayerRules& layers) : rules(species), density(species, layers) {}

        const SpeciesRules& rules;
        SpeciesDensity density;
        std::uint64_t seed = 0;
        double spacing = 1;  ///< Of those that are listed.
        bool has_cover = false;
        Species mesh;

        Point point(const glm::ivec2& cell) const;
        bool stands(const glm::ivec2& cell, const Point& own) const;
        bool takes(const Point& point, float density_there) const;
    };

    bool is_finer_than_overview(const TileSite& site) const;
    SurfacePoint surface_at(const Planting& planting, const glm::dvec2& place) const;
    SpeciesCover cover_of(const Kind& kind, const Planting& planting) const;
    int halvings_on(const Kind& kind, const TileSite& site) const;
    bool is_crowded_out(std::size_t number, const Point& point, const SurfacePoint& surface) const;
    std::vector<GrassInstance> place_kind(std::size_t number, const Planting& planting) const;

    const Heightfield& overview_;
    const TerrainMeasures& measures_;
    std::deque<Kind> kinds_;  ///< In the set's order.
    std::vector<std::size_t> order_;
};

}  // namespace terrabake
