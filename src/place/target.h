#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/remarks.h"
#include "core/source.h"
#include "place/mosaic.h"
#include "place/projections.h"
#include "place/region.h"

namespace terrabake {

struct Target {
    MapExtent wanted;  ///< The samples to read.
    MapExtent whole;   ///< All the data, on the grid of the files.
};

/// The grid of the finest files that the wanted part touches, or one as fine in the system of `--crs`.
/// Throws Error, saying where the data lies, if the part misses it.
Target choose_target(const Mosaic& mosaic, const RegionOptions& options, const limits::GridLimit& limit,
                     Projections& projections, Remarks& remarks);

/// What is wanted of a source on `extent`, as --window gives it.
Window checked_window(const std::array<std::int64_t, 4>& window, const MapExtent& extent, const std::string& name);

[[noreturn]] void refuse_empty_part(const Mosaic& mosaic, const RegionOptions& options, Projections& projections);

}  // namespace terrabake
