#pragma once

#include <string>

#include "terrabake/terrain.h"

namespace terrabake {

/// A small default preview, as the data URL of a JPEG.
std::string thumbnail_of(const Terrain& terrain);

}  // namespace terrabake
