#include "viewer/camera/orbit_camera.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "core/geometry.h"

namespace terrabake::viewer {
namespace {

// In radii of the terrain.
constexpr float nearest_orbit = 0.002F;
constexpr float farthest_orbit = 200;

}  // namespace

OrbitCamera::OrbitCamera(const Terrain& terrain, ViewOptions options)
    : scene_(bounds_of(terrain.geometry)), field_of_view_(options.field_of_view) {
    options.mode = ViewMode::shaded;
    pose_.position = glm::inverse(frame_view(terrain, options).view)[3];
    pose_.turn(options.azimuth + 180, -options.elevation);
    distance_ = glm::dot(options.target.value_or(middle_of(scene_)) - pose_.position, pose_.forward());
    distance_ = std::max(distance_, nearest_orbit * radius_of(scene_));
    pivot_ = pose_.position + distance_ * pose_.forward();
}

void OrbitCamera::turn(float rightward, float upward) {
    pose_.turn(rightward, upward);
    place_eye();
}

void OrbitCamera::pan(const glm::vec2& shares) {
    const float picture_height = 2 * distance_ * std::tan(glm::radians(field_of_view_) / 2);
    pivot_ -= picture_height * (shares.x * pose_.right() + shares.y * pose_.up());
    place_eye();
}

void OrbitCamera::zoom(float factor) {
    const float radius = radius_of(scene_);
    distance_ = std::clamp(distance_ * factor, std::min(distance_, nearest_orbit * radius),
                           std::max(distance_, farthest_orbit * radius));
    place_eye();
}

View OrbitCamera::view(float aspect) const {
    const float gap = glm::distance(pose_.position, middle_of(scene_)) - radius_of(scene_);
    return view_from(pose_, {field_of_view_, aspect, std::max(gap / 4, distance_ / 100)}, scene_);
}

}  // namespace terrabake::viewer
