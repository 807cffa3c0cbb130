#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

#include "core/heightfield.h"
#include "overlay/marking/canvas.h"
#include "overlay/marking/plane.h"
#include "overlay/marking/typesetter.h"
#include "terrabake/terrain.h"

namespace terrabake::marking {

/// How much of the full rise each sample of a field is to get. Edges are soft over one cell, so that they do not show
/// the grid's steps. Points and lengths are metres of the model's X and Z. The field must outlive it.
class Stencil {
public:
    explicit Stencil(const Heightfield& field);

    void add_contours(const Contours& contours, double width);
    void add_line(const Point& a, const Point& b, double width);
    void add_polygon(const Path& polygon);

    /// Reads upright from +Z, with the block's lower left corner at `corner`.
    void add_text(const TextBlock& text, Alignment alignment, const Point& corner, double em);

    void clear(const Box& box);
    void clear_beside(const Point& a, const Point& b, double width);

    /// From 0 to 1.
    float at(std::size_t sample) const { return static_cast<float>(shares_[sample]) / 255; }

    /// In columns and rows.
    Point to_grid(const Point& point) const;
    Box to_grid(const Box& box) const { return {to_grid(box.low), to_grid(box.high)}; }
    glm::ivec2 count() const { return {field_.columns, field_.rows}; }

    /// The longer side of a cell.
    double cell() const { return cell_; }

private:
    void add_rings(Rings rings, double weight);

    /// For a sample that lies `depth` metres inside a shape.
    void cover(int column, int row, double depth);

    template <class Visit>
    void for_each_sample_near(const Point& a, const Point& b, double reach, Visit visit) const;

    const Heightfield& field_;
    double cell_;
    std::vector<std::uint8_t> shares_;
};

}  // namespace terrabake::marking
