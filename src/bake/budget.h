// How the defaults share a HoloLens's triangles between terrain and grass. What the user sets is never changed.
#pragma once

#include <cstddef>
#include <optional>

#include "bake/recipe.h"

namespace terrabake {

/// The cap that the mesher works to, if there is one.
std::optional<std::size_t> triangle_cap(const Recipe& recipe, std::size_t tuft_triangles);

/// The tufts to scatter, once the terrain is meshed.
std::size_t tuft_count(const Recipe& recipe, std::size_t tuft_triangles, std::size_t terrain_triangles);

}  // namespace terrabake
