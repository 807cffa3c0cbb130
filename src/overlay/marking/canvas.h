// Gathers the markings' triangles, and the shapes that are drawn on them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <map>
#include <optional>
#include <vector>

#include "overlay/marking/plane.h"
#include "overlay/marking/style.h"
#include "overlay/marking/typesetter.h"
#include "terrabake/terrain.h"

namespace terrabake::marking {

/// Where a flat drawing lies in the model.
struct Frame {
    glm::dvec3 origin{0};
    glm::dvec3 right{0};  ///< With `up`, the metres that one unit of the drawing spans.
    glm::dvec3 up{0};
    double facing_scale = 0;  ///< In their place, for a drawing that turns to face the eye.
    glm::vec3 normal{0};
    Point facing_origin{0};  ///< Metres to the eye's right and up.

    /// The frame whose origin is at `point` of this one, and whose units are `scale` of its units.
    Frame within(const Point& point, double scale) const;
};

enum class Alignment { left, centre };

class Canvas {
public:
    /// A corner of a line that has a casing. `outward` is 0 in the line's middle and 1 at its edge.
    std::uint32_t add_line_vertex(const Frame& frame, const Point& point, double outward, const Colour& colour);
    void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c);

    /// A convex polygon of one colour.
    void fill(const Frame& frame, const Path& polygon, const Colour& colour);

    /// Covers the block's box, from the frame's origin up and to the right, with one layer of ink and paper.
    void write(const Frame& frame, const TextBlock& text, Alignment alignment, const Colour& ink, const Colour& paper,
               double texels_in_em);

    std::size_t triangle_count() const { return markings_.indices.size() / 3; }

    /// Draws the shapes into one distance field.
    Markings finish() &&;

private:
    struct Shape {
        Rings rings;
        Box box;
        double texels_in_unit = 1;
    };

    /// A point of a shape, in that shape's units.
    struct ShapePoint {
        std::size_t shape;
        Point point;
    };

    std::size_t find_or_add(Shape shape);
    std::uint32_t add_vertex(const Frame& frame, const Point& point, const Colour& ink, const Colour& paper,
                             const std::optional<ShapePoint>& shown);

    Markings markings_;
    std::vector<std::optional<ShapePoint>> shown_;  ///< For each vertex.
    std::vector<Shape> shapes_;
    std::map<std::vector<double>, std::size_t> shape_numbers_;
    std::optional<std::size_t> line_shape_;
};

/// Letters are made this many ems bolder on each side, since thin strokes fade first at a distance.
inline constexpr double added_weight = 0.012;

/// How far to the right of its block's edge a line starts.
inline double indent_of(const TextLine& line, const TextBlock& block, Alignment alignment) {
    return alignment == Alignment::centre ? (block.size.x - line.width) / 2 : 0;
}

}  // namespace terrabake::marking
