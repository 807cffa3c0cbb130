#pragma once

#include "tbk/picture/cover_model.h"

namespace terrabake::tbk {

/// One of a world's many tiles is worth fewer trials.
void write_cover(ByteWriter& out, const Cover& cover, const LandClasses& land, bool is_tile);

}  // namespace terrabake::tbk
