#pragma once

#include "viewer/desktop/options.h"

namespace terrabake::viewer {

/// Draws one frame into `options.capture`, which appears whole or not at all, and prints what was drawn.
void run_capture(const Options& options);

}  // namespace terrabake::viewer
