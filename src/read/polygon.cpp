// Ear clipping, after Meisters, "Polygons Have Ears" (1975). A corner is tested again only when a neighbour is
// clipped, which makes the time quadratic in the corners at worst.
#include "read/polygon.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace terrabake {
namespace {

double left_turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

// Drops the axis nearest the polygon's normal, such that the corners run counter-clockwise. Dropping an axis, unlike
// turning, keeps collinear corners exactly collinear.
void PolygonCutter::flatten(std::span<const glm::dvec3> polygon) {
    const auto count = static_cast<std::uint32_t>(polygon.size());
    glm::dvec3 normal(0);
    for (std::uint32_t i = 2; i < count; ++i)
        normal += glm::cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : (size.z > size.y ? 2 : 1);
    const int u = (axis + (normal[axis] < 0 ? 2 : 1)) % 3;
    const int v = 3 - axis - u;
    corners_.clear();
    for (std::uint32_t i = 0; i < count; ++i) {
        corners_.push_back({{polygon[i][u], polygon[i][v]}, (i + count - 1) % count, (i + 1) % count, false});
    }
}

bool PolygonCutter::is_ear(std::uint32_t tip) const {
    const Corner& corner = corners_[tip];
    const glm::dvec2& a = corners_[corner.previous].point;
    const glm::dvec2& b = corner.point;
    const glm::dvec2& c = corners_[corner.next].point;
    if (a == b || b == c) return true;
    if (left_turn(a, b, c) <= 0) return false;
    for (std::uint32_t i = corners_[corner.next].next; i != corner.previous; i = corners_[i].next) {
        const glm::dvec2& p = corners_[i].point;
        // An outline passes twice through the ends of the slit that joins it to a hole.
        if (p == a || p == b || p == c) continue;
        if (left_turn(a, b, p) >= 0 && left_turn(b, c, p) >= 0 && left_turn(c, a, p) >= 0) return false;
    }
    return true;
}

void PolygonCutter::clip(std::uint32_t tip) {
    Corner& corner = corners_[tip];
    triangles_.push_back({corner.previous, tip, corner.next});
    corner.clipped = true;
    corners_[corner.previous].next = corner.next;
    corners_[corner.next].previous = corner.previous;
    candidates_.push_back(corner.previous);
    candidates_.push_back(corner.next);
}

const std::vector<Triangle>& PolygonCutter::cut(std::span<const glm::dvec3> polygon) {
    const auto count = static_cast<std::uint32_t>(polygon.size());
    if (count == 3) return triangles_ = {{0, 1, 2}};
    flatten(polygon);
    triangles_.clear();
    candidates_.clear();
    // From the second corner, so that a convex quad is cut from its first to its third, as modellers show it.
    for (std::uint32_t i = 1; i <= count; ++i) candidates_.push_back(i % count);
    for (std::size_t i = 0; i < candidates_.size() && triangles_.size() < count - 2; ++i) {
        if (!corners_[candidates_[i]].clipped && is_ear(candidates_[i])) clip(candidates_[i]);
    }
    for (std::uint32_t tip = 1; triangles_.size() < count - 2; ++tip) {
        if (!corners_[tip].clipped) clip(tip);
    }
    return triangles_;
}

}  // namespace terrabake
