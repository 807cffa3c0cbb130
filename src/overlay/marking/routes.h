#pragma once

#include <cstddef>
#include <vector>

#include "core/remarks.h"
#include "overlay/marking/canvas.h"
#include "overlay/marking/strokes.h"
#include "overlay/marking/surface.h"

namespace terrabake::marking {

/// Enough to follow the strokes over rough ground, or `most` if that is less.
std::size_t route_triangles(std::vector<Stroke> strokes, double em, std::size_t most);

/// Draws strokes that lie on the surface with at most `allowance` triangles, and warns if that shows.
void draw_routes(Canvas& canvas, std::vector<Stroke> strokes, const Surface& surface, double em, std::size_t allowance,
                 Remarks& remarks);

}  // namespace terrabake::marking
