#pragma once

#include "core/image.h"

namespace terrabake {

/// Each pixel whose alpha is 0 becomes a copy of the nearest that has more, so that filtering brings in no fringe.
void fill_transparent(Image& image);

}  // namespace terrabake
