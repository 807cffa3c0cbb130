#pragma once

#include "tbk/picture/cover_model.h"

namespace terrabake::tbk {

void write_cover(ByteWriter& out, const Cover& cover, const LandClasses& land);

}  // namespace terrabake::tbk
