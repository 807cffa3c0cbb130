// The built-in plants' textures. Colours are linear.
#pragma once

#include <glm/vec3.hpp>

#include "terrabake/terrain.h"

namespace terrabake::plants {

/// A conifer's branch from above, with its foot at the middle of the bottom edge.
Texture needle_spray();

/// Leafy twigs that spread from the middle. `leaf_length` is a share of the side.
Texture leaf_cluster(int side, float leaf_length, const glm::vec3& dark, const glm::vec3& light);

Texture bark(const glm::vec3& colour);
Texture stone();

}  // namespace terrabake::plants
