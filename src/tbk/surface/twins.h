// Vertices that share a point, as on the two sides of a crease. The strips are coded over points, which keeps the
// surface in one piece, and each use of a point then says which of its vertices it means.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tbk/surface/walk.h"
#include "terrabake/terrain.h"

namespace terrabake::tbk {

/// Symbol 0 makes a new vertex at the point, 1 means its newest, 2 the one before, and so on.
class Twins {
public:
    static constexpr std::uint16_t none = strip_restart;

    explicit Twins(std::size_t point_count) : newest_(point_count, none) {}

    std::uint16_t newest(Point point) const { return newest_[point]; }
    std::uint16_t older_than(std::uint16_t vertex) const { return older_[vertex]; }
    const std::vector<Point>& points() const { return points_; }

    /// Whether the last two indices of the strip made new vertices; what lies before its start counts as new.
    std::size_t situation() const { return recent_; }

    void begin_strip() { recent_ = 3; }
    void reuse_vertex() { recent_ = recent_ % 2 * 2; }

    std::uint16_t add_vertex(Point point) {
        recent_ = recent_ % 2 * 2 + 1;
        older_.push_back(newest_[point]);
        points_.push_back(point);
        return newest_[point] = static_cast<std::uint16_t>(points_.size() - 1);
    }

private:
    std::vector<std::uint16_t> newest_;
    std::vector<std::uint16_t> older_;
    std::vector<Point> points_;
    std::size_t recent_ = 3;
};

}  // namespace terrabake::tbk
