// The overlays' lines and borders as seen from above, before they are given heights.
#pragma once

#include <cstddef>
#include <vector>

#include "overlay/marking/plane.h"
#include "overlay/marking/style.h"
#include "overlay/marking/surface.h"
#include "overlay/markings.h"

namespace terrabake::marking {

struct Stroke {
    Path points;  ///< Two or more, each apart from the one before. A border ends where it began.
    Colour colour{};
    double width = 0;
    std::size_t order = 0;  ///< Where strokes coincide, the one of the higher order shows.
};

/// The parts that lie in `box` or just beside it, without the steps that are too short to see.
std::vector<Stroke> strokes_within(const Overlays& overlays, const Box& box, double em);

/// The parts that lie on the model, smoothed. One that runs along its edge is moved onto it, so that it does not
/// break up.
std::vector<Stroke> strokes_on(const Surface& surface, const std::vector<Stroke>& strokes);

/// Keeps each stroke's ends and at most `most` other points in all. Returns how far the strokes have strayed.
double simplify_strokes(std::vector<Stroke>& strokes, double tolerance, std::size_t most);

double length_of(const std::vector<Stroke>& strokes);

/// The spacing at which to feel for the ground: `wanted`, unless that would take too many samples in all.
double sample_spacing(const std::vector<Stroke>& strokes, double wanted);

}  // namespace terrabake::marking
