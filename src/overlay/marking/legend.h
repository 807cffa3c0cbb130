// What the legend says and where, apart from what it is drawn on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "overlay/marking/plane.h"
#include "overlay/marking/style.h"
#include "overlay/marking/typesetter.h"
#include "terrabake/terrain.h"

namespace terrabake::marking {

/// Lengths are ems of its small text, to the right and up from its lower left corner.
struct Legend {
    struct Text {
        std::string words;
        TextBlock block;
        Point corner;
        double scale;
        Colour colour;
    };

    struct Patch {
        Path polygon;  ///< Convex.
        Colour colour;
    };

    double em = 0;  ///< In metres.
    Point size{0};
    std::vector<Text> texts;
    std::vector<Patch> patches;
};

enum class LegendDetail { full, brief };

/// At most `width` metres wide, with `em` made smaller only if it must be. A brief one has no room for the scale's
/// ratio or the contours' interval.
Legend lay_out_legend(const std::string& title, const Terrain& terrain, Typesetter& typesetter, double em, double width,
                      LegendDetail detail);

/// The unit vector in X and Z towards true north at the model's middle, if that is known.
std::optional<Point> true_north(const Terrain& terrain);

}  // namespace terrabake::marking
