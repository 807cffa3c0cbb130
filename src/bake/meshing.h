// From a recipe to the mesher's options, and what it has to say of them.
#pragma once

#include <cstddef>
#include <optional>

#include "bake/progress.h"
#include "bake/recipe.h"
#include "core/outline.h"

namespace terrabake {

/// Meshes a grid as the recipe asks, to `cap` triangles if there is one. `outline` may be null.
MeshResult mesh_field(const ShapedField& shaped, const Outline* outline, const Recipe& recipe,
                      std::optional<std::size_t> cap, Remarks& remarks, const Progress& progress);

}  // namespace terrabake
