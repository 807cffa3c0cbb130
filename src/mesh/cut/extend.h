#pragma once

#include <cstdint>
#include <vector>

#include "core/heightfield.h"

namespace terrabake::cut {

/// Replaces the samples that are 0 in `kept` by a smooth continuation of the others, which takes few triangles.
void extend_smoothly(Heightfield& field, const std::vector<std::uint8_t>& kept);

}  // namespace terrabake::cut
