// Set operations on polygons, by Clipper. The rings of a result do not cross, but they may touch.
#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "core/outline.h"
#include "mesh/cut/rings.h"

namespace terrabake::cut {

/// Lays whole numbers from 0 to `last` over a rectangle of `size` metres that is centred on the origin.
struct Frame {
    glm::dvec2 size;
    Corner last;

    /// For an outline that lies within the rectangle.
    Rings rings_of(const Outline& outline) const;
    Outline outline_of(const Rings& rings) const;
};

/// The part of the frame that is in any polygon's first ring and in none of its others. A ring with
/// tens of thousands of corners over the frame is thinned first.
Rings unite_polygons(std::span<const std::vector<OutlineRing>> polygons, const Frame& frame);

Rings intersect_rings(const Rings& a, const Rings& b);

/// Undoes crossings, and moves every edge inward by `inset` but those along the frame's sides. That parts what touched.
Rings untangle_rings(const Rings& rings, int inset, const Frame& frame);

}  // namespace terrabake::cut
