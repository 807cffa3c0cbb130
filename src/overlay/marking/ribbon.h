// A line lies on the ground as a low roof: ink along the ridge, and casing at the eaves. Where lines cross or double
// back, ink is then higher than any casing, and the depth test joins them cleanly.
#pragma once

#include <array>
#include <cstddef>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "overlay/marking/canvas.h"
#include "overlay/marking/plane.h"
#include "overlay/marking/strokes.h"
#include "overlay/marking/surface.h"

namespace terrabake::marking {

/// A cut across a ribbon, seen from above. Ribs that share a middle make a round join or end.
struct Rib {
    Point middle;
    std::array<Point, 2> sides;  ///< From the middle to each edge.
};

/// A rib that is laid on the surface.
struct Section {
    glm::dvec3 middle;
    std::array<glm::dvec3, 2> edges;
    std::array<double, 2> outward;  ///< Less than 1 where the model's edge cuts the ribbon.
};

inline constexpr std::size_t triangles_a_stretch = 4;
inline constexpr std::size_t triangles_in_round_ends = 8;

std::vector<Rib> ribs_of(const Stroke& stroke, bool round_ends);
std::size_t triangles_between(std::span<const Rib> ribs);

/// `height` stands in for the surface's if the middle is just off the model.
Section lay_rib(const Rib& rib, const Surface& surface, double height);

/// Draws the ribbon, raised wherever the surface would break through it, and then by `clearance` more.
void draw_ribbon(Canvas& canvas, std::span<const Section> sections, const Surface& surface, double width,
                 double clearance, const Colour& colour);

}  // namespace terrabake::marking
