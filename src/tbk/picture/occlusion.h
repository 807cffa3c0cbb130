#pragma once

#include <optional>

#include "core/heightfield.h"
#include "core/image.h"
#include "tbk/picture/for_each.h"
#include "tbk/picture/plane.h"

namespace terrabake::tbk {

/// The occlusion map in the red channel, with a pixel for each cell of `corners`. The horizon is sought
/// as far as `reach`. With a `band`, only so many pixels from each edge are found.
Image occlusion_of(const Heightfield& corners, double reach, ForEach for_each, std::optional<int> band = {});

// A tile cannot see the far horizon, and the finer it is the more hollows it finds. So it stores the mean darkness that
// the whole world has, at nodes, and its own heights add only the detail. Darkness is 255 less the occlusion's byte.

inline constexpr int shade_spacing = 4;  ///< In texels. The first node is on the tile's rim.
inline constexpr int shade_reach = 12;   ///< Of the detail's horizon.
inline constexpr int shade_unit = 16;    ///< The parts of a byte in which a node is stored.

/// Along a side of this many texels from rim to rim, which is a multiple of 4.
constexpr int shade_nodes(int texels) {
    return texels / shade_spacing + 1;
}

/// The darkness of `detail`, brought to the means of `shade`. It runs `margin` texels past the rim, of which the
/// outermost `blind` see too little to count in its own means.
Plane shaded_darkness(const Image& detail, const Plane& shade, int margin, int blind);

}  // namespace terrabake::tbk
