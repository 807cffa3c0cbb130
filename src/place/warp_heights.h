#pragma once

#include <functional>
#include <optional>

#include "core/source.h"
#include "place/projections.h"
#include "read/read.h"

namespace terrabake {

/// Heights on another grid: cubic, with no overshoot at a cliff, and averaged where the target is the coarser. `read`
/// is asked once, for the window of `from` that is needed, which may run on round the Earth. Nothing if there is none.
std::optional<Source> warp_heights(const MapExtent& target, const MapExtent& from, Projections& projections,
                                   const std::function<std::optional<Source>(const Window&)>& read);

}  // namespace terrabake
