// What `--overlay` files hold, in metres of the model's X and Z. Any of it may lie off the model.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

namespace terrabake {

struct Features {
    using Colour = std::array<std::uint8_t, 3>;  ///< sRGB.

    struct Line {
        std::vector<glm::dvec2> points;
        bool is_border = false;        ///< A polygon's ring, whose last point joins its first.
        std::optional<Colour> colour;  ///< The file's own.
        std::size_t file = 0;          ///< Counts the files from 0. Lines with no colour take their file's.
    };

    struct Point {
        glm::dvec2 position{};
        std::string name;  ///< UTF-8; may be empty.
        std::optional<Colour> colour;
    };

    std::vector<Line> lines;
    std::vector<Point> points;  ///< Where labels compete for room, the earlier wins.
};

}  // namespace terrabake
