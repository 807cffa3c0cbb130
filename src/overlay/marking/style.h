// The sizes and colours of markings. Every size is a multiple of the em of a label's text.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "overlay/marking/plane.h"
#include "overlay/markings.h"
#include "terrabake/terrain.h"

namespace terrabake::marking {

using Colour = std::array<std::uint8_t, 3>;

inline constexpr Colour charcoal{0x24, 0x27, 0x2b};
inline constexpr Colour ivory{0xfb, 0xf7, 0xec};
inline constexpr Colour brass{0xd9, 0xb8, 0x6c};

inline constexpr double capital_height = 0.73;
inline constexpr double route_width = 0.36;
inline constexpr double border_width = 0.28;
inline constexpr double dot_radius = 0.38;

/// In metres. Capitals then span half a degree at 60 cm, which a HoloLens needs.
inline constexpr double least_shown_em = 0.0075;
/// Strokes are then wider than a nozzle of 0.4 mm.
inline constexpr double least_printed_em = 0.0048;

inline constexpr double life_route_width = 2;  ///< In metres.

inline double longest_side(const Terrain& terrain) {
    return std::max(terrain.size[0], terrain.size[2]);
}

inline Box footprint(const Terrain& terrain) {
    const Point half(terrain.size[0] / 2, terrain.size[2] / 2);
    return {-half, half};
}

/// In metres. On a model too small for `least`, letters shrink rather than bury it.
inline double em_size(const Overlays& overlays, const Terrain& terrain, double least) {
    const double side = longest_side(terrain);
    if (overlays.letter_height) return std::clamp(*overlays.letter_height / capital_height, side / 2000, side / 4);
    return std::clamp(least, 0.0135 * side, 0.05 * side);
}

/// The em by which routes are sized. At life size they are paths to walk on, however large the labels are.
inline double route_em_size(const Overlays& overlays, const Terrain& terrain) {
    const double em = em_size(overlays, terrain, least_shown_em);
    if (terrain.look != Look::life || overlays.letter_height) return em;
    return std::min(em, std::max(life_route_width, longest_side(terrain) / 1000) / route_width);
}

inline Colour colour_of_file(std::size_t file) {
    constexpr std::array<Colour, 6> colours{{{0xd8, 0x26, 0x1c},
                                             {0x14, 0x5c, 0xc8},
                                             {0xff, 0xc4, 0x1f},
                                             {0x8a, 0x2b, 0xb5},
                                             {0x00, 0x86, 0x7a},
                                             {0xf0, 0x6a, 0x00}}};
    return colours[file % colours.size()];
}

/// One of the two is then light and the other dark, so that no ground can hide both.
inline Colour casing_for(const Colour& colour) {
    return 30 * colour[0] + 59 * colour[1] + 11 * colour[2] > 15'000 ? charcoal : ivory;
}

}  // namespace terrabake::marking
