#pragma once

#include <functional>

#include "core/outline.h"
#include "place/shaped_source.h"

namespace terrabake::world {

/// `data_outline` of the full grid, traced a part at a time. `progress` is called by one thread at a time.
Outline trace_data_edge(const ShapedSource& source, const std::function<void(double fraction)>& progress);

}  // namespace terrabake::world
