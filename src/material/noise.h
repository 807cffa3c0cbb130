// Random patterns that repeat without a seam. They use no library function, so they are the same on every processor.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

namespace terrabake {

inline constexpr int tile_side = 256;
inline constexpr int tile_pixels = tile_side * tile_side;

/// The place of a pixel in a tile that goes on for ever.
constexpr int tile_index(int x, int y) {
    return (y & (tile_side - 1)) * tile_side + (x & (tile_side - 1));
}

/// A tile with a mean of 0 and a deviation of 1. It has from `coarsest` to `finest` bumps along a side, both powers of
/// two, and each octave is `gain` times as strong as the one before.
std::vector<float> fractal_noise(int coarsest, int finest, float gain, std::uint64_t seed);

/// Four such, in a tile of another `side`, which has as many bumps.
std::vector<glm::vec4> four_fractal_noises(int coarsest, int side, float gain, std::uint64_t seed);

/// A tile cut into regions, each around one random point (Worley, "A Cellular Texture Basis Function", 1996).
class Cells {
public:
    /// Lengths are in cells.
    struct Hit {
        glm::vec2 offset;  ///< From the nearest point.
        float distance;
        float margin;      ///< How much further the second nearest is: zero on a border.
        glm::vec2 random;  ///< The region's own two numbers, from -1 to 1.
    };

    Cells(int columns, int rows, std::uint64_t seed);

    /// At a place in pixels, no more than one tile outside.
    Hit at(glm::vec2 pixel) const;

private:
    struct Region {
        glm::vec2 point;
        glm::vec2 random;
    };

    glm::ivec2 count_;
    std::vector<Region> regions_;  ///< With one more column and row on each side.
};

}  // namespace terrabake
