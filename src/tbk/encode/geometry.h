#pragma once

#include <vector>

#include "tbk/encode/sections.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// Throws the Error for a Terrain that breaks a rule of the format, unless `fault` is null.
void refuse_to_store(const char* fault);

/// The chunk list, chunk and normal sections.
std::vector<StoredSection> store_geometry(const Geometry& geometry);

}  // namespace terrabake::tbk
