// The built-in plants' textures. Colours are linear.
#pragma once

#include <glm/vec3.hpp>

#include "terrabake/terrain.h"

namespace terrabake::plants {

/// A conifer's branch from above, with its foot at the middle of the bottom edge.
Texture needle_spray();

/// Leafy twigs that spread from the middle. `leaf_length` is a share of the side, and `breadth` 1 for a beech's leaf.
Texture leaf_cluster(int side, float leaf_length, float breadth, const glm::vec3& dark, const glm::vec3& light);

/// Pairs of leaflets, lying as the spray does. `sweep` is how far they point towards the tip.
Texture frond(int pairs, float sweep, const glm::vec3& dark, const glm::vec3& light);

/// White heads, which an instance's colour tints, on stalks from the bottom edge.
Texture flower_stalks();

Texture bark(const glm::vec3& colour);
/// Smooth, with dark marks that run round the trunk.
Texture banded_bark(const glm::vec3& colour, float contrast);
Texture stone();

}  // namespace terrabake::plants
