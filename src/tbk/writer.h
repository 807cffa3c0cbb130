#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tbk/format.h"
#include "terrabake/tbk.h"

namespace terrabake {

/// The whole file. `decode_tbk` gives back an equal Terrain, but that format 1 leaves out `Maps::exact_weights`.
/// Throws Error for one that it would refuse, or that the version cannot hold.
std::vector<std::byte> encode_tbk(const Terrain& terrain, TbkSummary* summary = nullptr,
                                  std::uint32_t version = tbk::format_version);

/// What of a terrain format 1 cannot hold, such as "water", or null.
const char* format_1_obstacle(const Terrain& terrain);

}  // namespace terrabake
