#pragma once

#include "core/mesh.h"

namespace terrabake {

/// Gives each side of a hard edge points of its own, so that normals are not averaged across it. Faces that only touch,
/// or that disagree about their front, are parted too. Points that no triangle uses are dropped.
void split_at_creases(Mesh& mesh);

}  // namespace terrabake
