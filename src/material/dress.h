#pragma once

#include <cstdint>
#include <functional>
#include <glm/vec3.hpp>
#include <optional>

#include "core/ground.h"
#include "core/heightfield.h"
#include "core/remarks.h"
#include "material/material_set.h"
#include "terrabake/terrain.h"

namespace terrabake {

inline constexpr int max_map_side = 8192;

struct DressOptions {
    bool maps = true;
    std::optional<int> map_size;  ///< The longest side. By default the grid's, at most 1024.
    std::uint64_t seed = 0;
    bool shared_scale = false;  ///< For tiles of one landscape: no rule depends on the statistics of one tile.
    std::optional<Placement> elevations;  ///< For an image that holds them, whose terrain has no place.
    bool draws_maps = true;  ///< If not, they are blank but for their stored form, which is all that a .tbk takes.
};

/// Fills `layers`, `base_colour`, `turf_colour`, and `maps` or `vertex_weights` of a terrain that has its size and
/// look, and any place and water. `field` is null for a kept mesh, whose geometry must be there. Any other's may come
/// before the rest of the work, which this returns; the arguments must outlive that.
std::function<void(Remarks*)> begin_dressing(Terrain& terrain, const Heightfield* field, const MaterialSet& set,
                                             const DressOptions& options);

/// The y of the set's own sea, if it has one and the terrain is not flat.
std::optional<double> sea_level_of(const MaterialSet& set, const Terrain& terrain, const Heightfield* field,
                                   const DressOptions& options);

/// Makes far tufts fade to their own mean colour and not the ground's: for colours that the user chose.
void match_turf_to_tufts(Terrain& terrain);

/// How well grass grows, from 0 to 1, at a position on the ground of a dressed terrain: the weight of the set's grassy
/// layers, on the full-resolution field or, for a kept mesh, as its vertices are drawn. None grows in water. Safe to
/// call from many threads; the arguments must outlive it.
std::function<float(const glm::vec3& position, const Ground::Point& ground)> grass_suitability(
    const Terrain& terrain, const Heightfield* field, const MaterialSet& set, std::uint64_t seed,
    bool shared_scale = false, const std::optional<Placement>& elevations = {});

}  // namespace terrabake
