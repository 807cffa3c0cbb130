#pragma once

#include "mesh/adaptive/improve.h"

namespace terrabake::adaptive {

/// Whether the other diagonal of an inner edge's two faces keeps the tolerance, with fewer slivers or a lower cost.
bool is_better_flipped(const Editor& editor, EdgeId edge, Power power);

}  // namespace terrabake::adaptive
