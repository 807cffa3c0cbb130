#pragma once

#include "terrabake/terrain.h"

namespace terrabake::plants {

/// Adds a level of four triangles, and its texture: a picture of the first level that faces the eye, and one from
/// above that lies across it. It adds nothing to a species with no width or no height.
void add_card_level(Species& species);

}  // namespace terrabake::plants
