// Points: a dot, and for one with a name, a stem and a label. All of them turn to face the eye.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/remarks.h"
#include "overlay/marking/canvas.h"
#include "overlay/marking/plane.h"
#include "overlay/marking/style.h"
#include "overlay/marking/surface.h"
#include "overlay/marking/typesetter.h"
#include "overlay/markings.h"

namespace terrabake::marking {

/// Finding room takes time, and no model has room for this many.
inline constexpr std::size_t most_labels_tried = 1000;

struct Pin {
    Point position;
    std::string_view name;  ///< The overlay's own, which must outlive it.
    Colour colour;
};

/// The overlays' points that lie in `box`, in their order. One that is given twice comes once.
std::vector<Pin> pins_within(const Overlays& overlays, const Box& box);

TextBlock set_label(Typesetter& typesetter, std::string_view name);

/// Enough for all of them, or `most` if that is less.
std::size_t pin_triangles(const std::vector<Pin>& pins, Typesetter& typesetter, std::size_t most);

/// Draws pins that lie on the surface with at most `allowance` triangles, and warns of any that are left out.
void draw_pins(Canvas& canvas, const std::vector<Pin>& pins, const Terrain& terrain, const Surface& surface,
               Typesetter& typesetter, double em, std::size_t allowance, Remarks& remarks);

}  // namespace terrabake::marking
