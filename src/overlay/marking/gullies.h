#pragma once

#include <glm/vec2.hpp>

#include "core/heightfield.h"
#include "overlay/marking/plane.h"

namespace terrabake::marking {

/// Within a box of columns and rows, fills the hollows that are narrower than twice `radius` cells, so that letters
/// there can be read. It lowers nothing, and leaves a plane as it is.
void fill_gullies(Heightfield& field, const Box& cells, int radius);

}  // namespace terrabake::marking
