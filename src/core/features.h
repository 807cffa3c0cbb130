// What a vector file holds. Points are a model's X and Z, in metres, and may lie beyond its rim.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

namespace terrabake {

struct Features {
    using Path = std::vector<glm::dvec2>;
    using Colour = std::optional<std::array<std::uint8_t, 3>>;  ///< sRGB, if the file gives one.

    struct Polygon {
        /// The outer ring and then its holes, wound either way. Each has three points or more, and does not repeat its
        /// first. As in the file, rings may cross and polygons overlap.
        std::vector<Path> rings;
        std::string name;  ///< UTF-8, and may be empty.
        Colour colour;
    };

    struct Line {
        Path points;  ///< Two or more.
        std::string name;
        Colour colour;
    };

    struct Point {
        glm::dvec2 position{};
        std::string name;
        Colour colour;
    };

    std::vector<Polygon> polygons;
    std::vector<Line> lines;
    std::vector<Point> points;
};

}  // namespace terrabake
