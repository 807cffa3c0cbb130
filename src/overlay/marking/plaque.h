// The legend is on a sloping plaque at the foot of the model's front. A wall is seldom tall or flat enough for letters
// that can be read, and an arrow on it could not point north.
#pragma once

#include <cstddef>

#include "overlay/marking/canvas.h"
#include "overlay/marking/legend.h"
#include "terrabake/terrain.h"

namespace terrabake::marking {

std::size_t plaque_triangles(const Legend& legend);
void draw_plaque(Canvas& canvas, const Legend& legend, const Terrain& terrain);

}  // namespace terrabake::marking
