// Points, paths and boxes in two dimensions.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <vector>

namespace terrabake::marking {

using Point = glm::dvec2;
using Path = std::vector<Point>;

/// Empty until it is given a point.
struct Box {
    Point low{HUGE_VAL};
    Point high{-HUGE_VAL};

    void add(const Point& point) { *this = {glm::min(low, point), glm::max(high, point)}; }
    void add(const Box& box) { *this = {glm::min(low, box.low), glm::max(high, box.high)}; }
    Box grown(double margin) const { return {low - margin, high + margin}; }
    Box moved(const Point& by) const { return {low + by, high + by}; }
    Point size() const { return high - low; }
    Path corners() const { return {low, {high.x, low.y}, high, {low.x, high.y}}; }
    bool is_empty() const { return low.x > high.x; }
    bool holds(const Point& p) const { return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y; }
    bool meets(const Box& b) const {
        return low.x < b.high.x && b.low.x < high.x && low.y < b.high.y && b.low.y < high.y;
    }
};

inline Point quarter_turn(const Point& direction) {
    return {-direction.y, direction.x};
}

/// In two dimensions or in three.
template <class Vector>
double distance_to_segment(const Vector& point, const Vector& a, const Vector& b) {
    const Vector along = b - a;
    const double squared = glm::dot(along, along);
    const double share = squared > 0 ? std::clamp(glm::dot(point - a, along) / squared, 0.0, 1.0) : 0;
    return glm::distance(point, a + share * along);
}

inline double length_of(const Path& path) {
    double length = 0;
    for (std::size_t i = 1; i < path.size(); ++i) length += glm::distance(path[i - 1], path[i]);
    return length;
}

/// Unit vectors that part the turn from `from` to `to` into 2^`halvings` equal steps, both ends included. A half turn
/// goes the way of `quarter_turn`. Square roots give the same bits on every processor, which sines need not.
inline Path arc(const Point& from, const Point& to, int halvings) {
    if (halvings == 0) return {from, to};
    const Point middle = glm::length(from + to) > 1e-6 ? glm::normalize(from + to) : quarter_turn(from);
    Path directions = arc(from, middle, halvings - 1);
    const Path rest = arc(middle, to, halvings - 1);
    directions.insert(directions.end(), rest.begin() + 1, rest.end());
    return directions;
}

/// 2^(`halvings` + 1) unit vectors, evenly spread.
inline Path compass(int halvings) {
    Path directions = arc({1, 0}, {-1, 0}, halvings);
    const std::size_t half = directions.size() - 1;
    for (std::size_t i = 1; i < half; ++i) directions.push_back(-directions[i]);
    return directions;
}

}  // namespace terrabake::marking
