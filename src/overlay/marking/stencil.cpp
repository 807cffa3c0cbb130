#include "overlay/marking/stencil.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/colour.h"
#include "overlay/marking/distance_field.h"

namespace terrabake::marking {
namespace {

// In ems, on each side of a stroke. Printed letters need more body than drawn ones.
constexpr double printed_weight = 0.022;

// A line narrower than this many cells would not reach its full height all along.
constexpr double least_line_cells = 2;

}  // namespace

Stencil::Stencil(const Heightfield& field)
    : field_(field), cell_(std::max(field.cell_width(), field.cell_depth())), shares_(field.heights.size()) {}

Point Stencil::to_grid(const Point& point) const {
    return {(point.x + field_.width / 2) / field_.cell_width(), (point.y + field_.depth / 2) / field_.cell_depth()};
}

void Stencil::cover(int column, int row, double depth) {
    std::uint8_t& share = shares_[field_.index(column, row)];
    share = std::max(share, to_byte(static_cast<float>(0.5 + depth / cell_)));
}

template <class Visit>
void Stencil::for_each_sample_near(const Point& a, const Point& b, double reach, Visit visit) const {
    const double cells = reach / std::min(field_.cell_width(), field_.cell_depth());
    for_each_point_near(to_grid(a), to_grid(b), cells, count(), [&](int column, int row, double) {
        const double distance = distance_to_segment(Point(field_.x_of(column), field_.z_of(row)), a, b);
        if (distance <= reach) visit(column, row, distance);
    });
}

void Stencil::add_contours(const Contours& contours, double width) {
    width = std::max(width, least_line_cells * cell_);
    tbb::parallel_for(0, field_.rows, [&](int row) {
        for (int column = 0; column < field_.columns; ++column) {
            // On the rim only the slope along it counts, which a neighbouring tile knows too.
            Point gradient(0);
            if (column > 0 && column + 1 < field_.columns) {
                gradient.x = (field_.at(column + 1, row) - field_.at(column - 1, row)) / (2 * field_.cell_width());
            }
            if (row > 0 && row + 1 < field_.rows) {
                gradient.y = (field_.at(column, row + 1) - field_.at(column, row - 1)) / (2 * field_.cell_depth());
            }
            const double slope = glm::length(gradient);
            if (!(slope > 0)) continue;
            const double height = field_.at(column, row) - contours.origin;
            for (const bool is_bold : {false, true}) {
                const double spacing = double{contours.spacing} * (is_bold ? contours.bold_every : 1);
                const double off = std::abs(height - std::round(height / spacing) * spacing) / slope;
                // Lines thin out and end where they would run together, as a map's do on a cliff.
                const double full = is_bold ? 1.6 * width : width;
                const double shown = std::min(full, spacing / slope - 1.5 * width);
                cover(column, row, shown / 2 - off);
            }
        }
    });
}

void Stencil::add_line(const Point& a, const Point& b, double width) {
    const double half = std::max(width, least_line_cells * cell_) / 2;
    for_each_sample_near(a, b, half + cell_,
                         [&](int column, int row, double distance) { cover(column, row, half - distance); });
}

void Stencil::clear_beside(const Point& a, const Point& b, double width) {
    for_each_sample_near(a, b, width / 2, [&](int column, int row, double) { shares_[field_.index(column, row)] = 0; });
}

void Stencil::clear(const Box& box) {
    for_each_grid_point(to_grid(box), count(), [&](int column, int row) { shares_[field_.index(column, row)] = 0; });
}

void Stencil::add_rings(Rings rings, double weight) {
    const double reach = weight / cell_ + 1;
    Box box;
    for (Path& ring : rings) {
        for (Point& point : ring) box.add(point = to_grid(point));
    }
    const Point corner = glm::floor(box.low - reach);
    const glm::ivec2 size(glm::ceil(box.high + reach) - corner + 1.0);
    for (Path& ring : rings) {
        for (Point& point : ring) point -= corner;
    }
    const std::vector<float> distances = signed_distances(rings, size, reach);
    const glm::ivec2 first(corner);
    for_each_grid_point({corner, corner + Point(size - 1)}, count(), [&](int column, int row) {
        const float cells = distances[static_cast<std::size_t>(row - first.y) * size.x + (column - first.x)];
        cover(column, row, cells * cell_ + weight);
    });
}

void Stencil::add_polygon(const Path& polygon) {
    // Widened by half a cell, so that a hairline still shows and patches that abut leave no groove.
    add_rings({polygon}, cell_ / 2);
}

void Stencil::add_text(const TextBlock& text, Alignment alignment, const Point& corner, double em) {
    double top = text.size.y;
    for (const TextLine& line : text.lines) {
        for (const Cluster& cluster : line.clusters) {
            const Point origin(indent_of(line, text, alignment) + cluster.x, top - line.top);
            Rings rings = cluster.rings;
            for (Path& ring : rings) {
                for (Point& point : ring) point = corner + (origin + point) * Point(em, -em);
            }
            add_rings(std::move(rings), printed_weight * em);
        }
        top -= line.top - line.bottom;
    }
}

}  // namespace terrabake::marking
