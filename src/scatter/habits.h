// Where a species likes to grow and how it stands, whether on one terrain or on the tiles of a world.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/ground.h"
#include "core/remarks.h"
#include "material/rules.h"

namespace terrabake {

/// Where one species grows, from 0 to 1. Both arguments must outlive it.
class SpeciesDensity {
public:
    SpeciesDensity(const SpeciesRules& species, const LayerRules& layers)
        : species_(species), layers_(layers), own_(species.rules, layers) {}

    std::vector<float> at(std::span<const SurfacePoint> points) const;

    /// Over the land.
    double mean() const;

    /// How many cells of one point each give about `limit` instances, and keep the work in step with that.
    double cells_for(double limit, float water_share) const;

    /// The ground at a place from 0 to 1 across a map, unless nothing may grow there. Called from many threads.
    using OpenGround = std::function<std::optional<SurfacePoint>(const glm::dvec2& uv)>;

    /// What a viewer needs to grow it at its own spacing. Nothing if it finds no ground.
    SpeciesCover cover(const glm::ivec2& sides, const OpenGround& open_ground, std::uint64_t seed) const;

private:
    const SpeciesRules& species_;
    const LayerRules& layers_;
    LayerRules own_;
};

/// A density's texel is two of the water map's, and filtering spreads it by one more.
inline constexpr float least_cover_shore_distance = 0.22F;

/// Whether listing a species at this spacing leaves so few that it gets a cover.
inline bool needs_cover(const SpeciesRules& rules, Look look, double spacing) {
    return rules.may_be_grown && look == Look::life && spacing * spacing > 2 * rules.spacing * rules.spacing;
}

/// The set's species that suit a look. The large need the most room, so they choose first.
std::vector<std::size_t> placing_order(const MaterialSet& set, Look look);

/// From 0 between clumps to 1 within them.
float clump_share(std::uint64_t seed, double spacing, const glm::vec2& at);

std::uint16_t root_height(const Bounds& roots, double height);

/// `steps` are its X and Z within `roots`, and `key` is the seed of all else about it.
GrassInstance plant_instance(const SpeciesRules& rules, const Bounds& roots, const std::array<std::uint16_t, 2>& steps,
                             std::uint64_t key, const Ground::Point& ground);

/// Deals the instances into runs by lot, so that any leading part of the table is evenly spread.
std::vector<GrassInstance> spread_table(const std::vector<std::vector<GrassInstance>>& rows);

/// Tells the user of species that stand further apart than they asked.
class ThinnedSpecies {
public:
    void add(const SpeciesRules& rules, double spacing);
    void report(Remarks& remarks) const;

private:
    std::string list_;
};

}  // namespace terrabake
