#pragma once

#include "viewer/desktop/options.h"

namespace terrabake::viewer {

/// Shows the terrain in a window until that is closed.
void run_window(const Options& options);

}  // namespace terrabake::viewer
