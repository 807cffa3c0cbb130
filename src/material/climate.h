// A sketch of the Earth's climates: curves by latitude, and a table of the regions that stray far from them.
#pragma once

#include <glm/vec2.hpp>

namespace terrabake {

struct Climate {
    float treeline;  ///< An elevation in metres, under zero near the poles.
    float snowline;  ///< Where snow lies into the summer.
    float dryness;   ///< Of the lowlands: 0 where forest would grow, one half in a steppe and 1 in a bare desert.
};

/// At a longitude, in any turn, and a latitude. The same on every processor.
Climate climate_at(const glm::dvec2& coordinates);

}  // namespace terrabake
