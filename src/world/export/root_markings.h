#pragma once

#include "terrabake/terrain.h"

namespace terrabake {

/// Every tile has its own routes, but the root alone has pins, labels and the legend. This takes those out of it.
Markings take_signs(Markings& root_markings);

}  // namespace terrabake
