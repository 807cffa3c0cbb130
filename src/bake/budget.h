// How the defaults share a HoloLens's triangles between terrain, grass, water and markings. What the user sets is never
// changed.
#pragma once

#include <cstddef>
#include <optional>

#include "bake/recipe.h"

namespace terrabake {

/// Whether the recipe leaves the mesh's fineness to us.
bool has_default_cap(const Recipe& recipe);

/// The most that routes, pins and labels may take.
std::size_t marking_allowance(const Recipe& recipe);

std::size_t water_allowance(const Recipe& recipe, const WaterBodies& bodies, bool has_outline);

/// The cap that the mesher works to, if there is one. A default one leaves `reserved` for water and markings.
std::optional<std::size_t> triangle_cap(const Recipe& recipe, std::size_t tuft_triangles, std::size_t reserved);

/// The tufts to scatter, once all else is on the terrain. Says why if the default has fallen to none.
std::size_t tuft_count(const Recipe& recipe, std::size_t tuft_triangles, const Terrain& terrain,
                       const MaterialSet& materials, Remarks& remarks);

}  // namespace terrabake
