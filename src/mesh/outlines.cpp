#include "mesh/outlines.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <glm/geometric.hpp>
#include <numbers>
#include <utility>

#include "mesh/cut/clipping.h"

namespace terrabake {
namespace {

// Finer than any mesh's lattice.
cut::Frame clipping_frame(double width, double depth) {
    return {{width, depth}, {1 << 22, 1 << 22}};
}

}  // namespace

Outline circle_outline(double width, double depth) {
    constexpr std::size_t corners = 2048;
    // By halving arcs, since sines differ in their last bits from one processor to the next.
    OutlineRing ring{{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    while (ring.size() < corners) {
        OutlineRing finer;
        for (std::size_t i = 0; i < ring.size(); ++i) {
            finer.insert(finer.end(), {ring[i], glm::normalize(ring[i] + ring[(i + 1) % ring.size()])});
        }
        ring = std::move(finer);
    }
    for (glm::dvec2& point : ring) point *= std::min(width, depth) / 2;
    return {{ring}};
}

Outline hexagon_outline(double width, double depth) {
    constexpr double half_root_3 = std::numbers::sqrt3 / 2;
    const double radius = std::min(std::max(width, depth), std::min(width, depth) / half_root_3) / 2;
    const double flat = radius * half_root_3;
    OutlineRing ring{{radius, 0},  {radius / 2, flat},   {-radius / 2, flat},
                     {-radius, 0}, {-radius / 2, -flat}, {radius / 2, -flat}};
    // A map that is nearly square gets the hexagon of a square one.
    if (depth * half_root_3 > width * 0.999) {
        for (glm::dvec2& point : ring) point = {-point.y, point.x};
    } else if (depth > width) {
        for (glm::dvec2& point : ring) point *= width / 2 / radius;
    }
    return {{ring}};
}

Outline polygon_outline(std::span<const std::vector<OutlineRing>> polygons, double width, double depth) {
    const cut::Frame frame = clipping_frame(width, depth);
    return frame.outline_of(cut::unite_polygons(polygons, frame));
}

Outline intersect_outlines(const Outline& a, const Outline& b, double width, double depth) {
    const cut::Frame frame = clipping_frame(width, depth);
    return frame.outline_of(cut::intersect_rings(frame.rings_of(a), frame.rings_of(b)));
}

}  // namespace terrabake
