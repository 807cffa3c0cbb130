// Rectangles on a grid of samples. A grid's coordinates count from its outer corner, so a sample lies at a half.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <limits>
#include <string>
#include <vector>

#include "core/source.h"
#include "read/read.h"

namespace terrabake {

using MapPoints = std::vector<glm::dvec2>;

struct MapBox {
    glm::dvec2 low{std::numeric_limits<double>::infinity()};
    glm::dvec2 high{-std::numeric_limits<double>::infinity()};

    bool is_empty() const { return !(low.x <= high.x && low.y <= high.y); }
    glm::dvec2 centre() const { return (low + high) / 2.0; }
    glm::dvec2 size() const { return high - low; }
    MapBox grown(double margin) const { return {low - margin, high + margin}; }
    MapBox moved(const glm::dvec2& by) const { return {low + by, high + by}; }
};

bool is_finite(const glm::dvec2& point);

/// Of the points that are finite.
MapBox box_round(const MapPoints& points);
MapBox overlap_of(const MapBox& first, const MapBox& second);
MapBox union_of(const MapBox& first, const MapBox& second);

/// Points all over a box, its edge included, which show where a projection takes it.
MapPoints points_over(const MapBox& box);

/// From the first sample to the last.
MapBox rim_of(const Window& window);
MapBox rim_of(const MapExtent& extent);

/// The samples that lie in a box. Its columns and rows are zero where there are none.
Window samples_in(const MapBox& box);

glm::dvec2 on_map(const MapGrid& grid, const glm::dvec2& point);
glm::dvec2 on_grid(const MapGrid& grid, const glm::dvec2& point);
MapExtent part_of(const MapGrid& grid, const Window& window);

/// The grid whose coordinates are those of the map itself.
MapGrid plain_grid(const std::string& crs);

/// What moves a box by whole turns of the Earth, each `turn` columns, to lie nearest to `x`. A turn of 0 is none.
double turns_toward(const MapBox& box, double x, double turn);

/// A box moved by whole turns to meet an extent, and cut to it. An extent that goes round the Earth has no sides.
MapBox meeting(const MapBox& box, const MapBox& extent, double turn);

}  // namespace terrabake
