#pragma once

#include <optional>

#include "core/ground.h"
#include "core/heightfield.h"
#include "overlay/marking/plane.h"
#include "terrabake/terrain.h"

namespace terrabake::marking {

/// What is seen of a stored terrain from above: its ground, or the water over it. The terrain must outlive it.
class Surface {
public:
    /// With a `finer` field, the mesh says only where the ground is, and the field how high.
    explicit Surface(const Terrain& terrain, const Heightfield* finer = nullptr);
    Surface(const Surface&) = delete;
    Surface& operator=(const Surface&) = delete;

    /// Nothing off the model.
    std::optional<double> height(const Point& point) const;

    /// The point itself if it is on the model, or else a point of the model's edge within `reach` of it.
    std::optional<Point> nearest(const Point& point, double reach) const;

    /// Where the model ends on the way from a point that is on it to one that is not.
    Point edge_between(Point on, Point off) const;

private:
    Geometry water_geometry_;
    Ground ground_;
    Ground water_;
    const Heightfield* finer_;
};

}  // namespace terrabake::marking
