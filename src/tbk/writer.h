#pragma once

#include <cstddef>
#include <vector>

#include "terrabake/tbk.h"

namespace terrabake {

/// The whole file. `decode_tbk` gives back an equal Terrain.
std::vector<std::byte> encode_tbk(const Terrain& terrain, TbkSummary* summary = nullptr);

}  // namespace terrabake
