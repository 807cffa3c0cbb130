#pragma once

#include "command.h"

namespace terrabake::cli {

/// `terrabake info` on a heightmap or an OBJ: what `bake` would understand of it.
void describe_source(const Arguments& arguments);

}  // namespace terrabake::cli
