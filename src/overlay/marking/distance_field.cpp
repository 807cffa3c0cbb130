#include "overlay/marking/distance_field.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace terrabake::marking {
namespace {

using Edge = std::pair<Point, Point>;

/// The edges of some rings, listed under each row that they reach.
class Filling {
public:
    Filling(const std::vector<Edge>& edges, int rows) : rows_(rows) {
        for (const Edge& edge : edges) {
            const int last = row_of(std::max(edge.first.y, edge.second.y));
            for (int row = row_of(std::min(edge.first.y, edge.second.y)); row <= last; ++row)
                rows_[row].push_back(edge);
        }
    }

    bool holds(const Point& point) const {
        int winding = 0;
        for (const auto& [a, b] : rows_[row_of(point.y)]) {
            if ((a.y <= point.y) == (b.y <= point.y)) continue;
            if (a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) > point.x) winding += b.y > a.y ? 1 : -1;
        }
        return winding != 0;
    }

private:
    int row_of(double y) const { return static_cast<int>(std::clamp(y, 0.0, static_cast<double>(rows_.size() - 1))); }

    std::vector<std::vector<Edge>> rows_;
};

}  // namespace

std::vector<float> signed_distances(const std::vector<Path>& rings, const glm::ivec2& count, double reach) {
    std::vector<Edge> edges;
    for (const Path& ring : rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            if (const Point& next = ring[(i + 1) % ring.size()]; next != ring[i]) edges.emplace_back(ring[i], next);
        }
    }
    const Filling filling(edges, count.y);
    std::vector<float> distances(static_cast<std::size_t>(count.x) * count.y, static_cast<float>(reach));
    const auto at = [&](int column, int row) -> float& {
        return distances[static_cast<std::size_t>(row) * count.x + column];
    };
    const auto measure_from = [&](const Point& a, const Point& b) {
        for_each_point_near(a, b, reach, count, [&](int column, int row, double distance) {
            at(column, row) = std::min(at(column, row), static_cast<float>(distance));
        });
    };

    // A stretch with ink on both sides is no edge: counting it would draw a seam through the stroke.
    for (const auto& [a, b] : edges) {
        const double steps = std::ceil(2 * glm::distance(a, b));
        const Point aside = quarter_turn(glm::normalize(b - a)) * 0.05;
        int first = 0;
        for (int step = 0; step <= steps; ++step) {
            const Point middle = glm::mix(a, b, (step + 0.5) / steps);
            if (step < steps && !(filling.holds(middle + aside) && filling.holds(middle - aside))) continue;
            if (step > first) measure_from(glm::mix(a, b, first / steps), glm::mix(a, b, step / steps));
            first = step + 1;
        }
    }
    for_each_grid_point({Point(0), Point(count)}, count, [&](int column, int row) {
        if (!filling.holds(Point(column, row))) at(column, row) = -at(column, row);
    });
    return distances;
}

}  // namespace terrabake::marking
