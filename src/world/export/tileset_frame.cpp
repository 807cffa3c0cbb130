#include "world/export/tileset_frame.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

#include "core/maths.h"
#include "core/placement.h"

namespace terrabake {
namespace {

// WGS 84.
constexpr double equator_radius = 6378137;
constexpr double eccentricity_squared = 6.69437999014e-3;

glm::dvec3 vertical_at(const glm::dvec2& degrees) {
    const glm::dvec2 angles = glm::radians(degrees);
    const double across = maths::cos(angles.y);
    return {across * maths::cos(angles.x), across * maths::sin(angles.x), maths::sin(angles.y)};
}

glm::dvec3 on_ellipsoid(const glm::dvec3& vertical) {
    const double radius = equator_radius / std::sqrt(1 - eccentricity_squared * vertical.z * vertical.z);
    return radius * vertical * glm::dvec3(1, 1, 1 - eccentricity_squared);
}

}  // namespace

TilesetFrame::TilesetFrame(const Terrain& root, Geoid geoid)
    : size_(root.size[0], root.size[2]), geoid_(std::move(geoid)) {
    if (!root.place || !is_on_earth(*root.place) || !(size_.x > 0 && size_.y > 0)) return;
    place_ = &*root.place;
    const glm::dvec2 middle = coordinates_at(*place_, glm::dvec2(0.5));
    const glm::dvec3 up = vertical_at(middle);
    const glm::dvec3 east = vertical_at({middle.x + 90, 0});
    origin_ = on_ellipsoid(up);
    axes_ = {east, up, glm::cross(east, up)};
}

glm::dvec3 TilesetFrame::scale() const {
    return is_curved() ? place_->scale * glm::dvec3(1, 1 / place_->exaggeration, 1) : glm::dvec3(1);
}

glm::dvec2 TilesetFrame::uv_of(const glm::dvec3& point) const {
    return glm::dvec2(point.x, point.z) / size_ + 0.5;
}

glm::dvec3 TilesetFrame::position_of(const glm::dvec3& point) const {
    if (!is_curved()) return point;
    const glm::dvec2 uv = uv_of(point);
    const glm::dvec3 up = vertical_at(coordinates_at(*place_, uv));
    return (on_ellipsoid(up) + (elevation_at(*place_, point.y) + geoid_.at(uv)) * up - origin_) * axes_;
}

glm::dmat3 TilesetFrame::slopes_at(const glm::dvec3& point) const {
    if (!is_curved()) return glm::dmat3(1);
    // A little way in from the rim, where a map of the whole Earth shrinks to a pole.
    const glm::dvec2 inside = size_ * (0.5 - 1e-4);
    const glm::dvec3 at(std::clamp(point.x, -inside.x, inside.x), point.y, std::clamp(point.z, -inside.y, inside.y));
    const glm::dvec2 nudge = 1e-5 * size_;
    const glm::dvec3 here = position_of(at);
    return {(position_of(at + glm::dvec3(nudge.x, 0, 0)) - here) / nudge.x,
            vertical_at(coordinates_at(*place_, uv_of(at))) * axes_ * scale().y,
            (position_of(at + glm::dvec3(0, 0, nudge.y)) - here) / nudge.y};
}

glm::dmat3 TilesetFrame::axes_at(const glm::dvec3& point) const {
    const glm::dmat3 slopes = slopes_at(point);
    const glm::dvec3 up = glm::normalize(slopes[1]);
    const glm::dvec3 front = glm::cross(slopes[0], up);
    if (!(glm::length(front) > 0)) return glm::dmat3(1);
    return {glm::cross(up, glm::normalize(front)), up, glm::normalize(front)};
}

glm::dmat4 TilesetFrame::to_earth() const {
    return {glm::dvec4(axes_[0], 0), glm::dvec4(-axes_[2], 0), glm::dvec4(axes_[1], 0), glm::dvec4(origin_, 1)};
}

}  // namespace terrabake
