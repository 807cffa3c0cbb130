#pragma once

#include "tbk/decode/container.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// From the chunk list, chunk and normal sections.
Geometry read_geometry(Container& container);

}  // namespace terrabake::tbk
