#pragma once

#include <cstddef>
#include <vector>

#include "terrabake/tbk.h"

namespace terrabake {

/// The whole file. `decode_tbk` gives back an equal Terrain. Throws Error for one that it would refuse.
std::vector<std::byte> encode_tbk(const Terrain& terrain, TbkSummary* summary = nullptr);

}  // namespace terrabake
