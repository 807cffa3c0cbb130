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

/// A world's grid is so fine that the eye may come nearer than that.
constexpr float nearest_orbit_in_cells = 4;

float nearest_distance(const Terrain& terrain, const Bounds& scene) {
    const float usual = nearest_orbit * radius_of(scene);
    if (terrain.grid[0] < 2) return usual;
    return std::min(usual, nearest_orbit_in_cells * static_cast<float>(terrain.size[0] / (terrain.grid[0] - 1)));
}

}  // namespace

OrbitCamera::OrbitCamera(const Terrain& terrain, ViewOptions options)
    : scene_(bounds_of(terrain.geometry)),
      field_of_view_(options.field_of_view),
      nearest_(nearest_distance(terrain, scene_)) {
    options.mode = ViewMode::shaded;
    pose_.position = frame_view(terrain, options).eye();
    pose_.turn(options.azimuth + 180, -options.elevation);
    const glm::dvec3 target = options.target.value_or(middle_of(scene_));
    focus(glm::dot(glm::vec3(target - pose_.position), pose_.forward()));
}

void OrbitCamera::focus(float distance) {
    distance_ = std::max(distance, nearest_);
    pivot_ = pose_.position + glm::dvec3(distance_ * pose_.forward());
}

void OrbitCamera::turn(float rightward, float upward) {
    pose_.turn(rightward, upward);
    place_eye();
}

void OrbitCamera::pan(const glm::vec2& shares) {
    const float picture_height = 2 * distance_ * std::tan(glm::radians(field_of_view_) / 2);
    pivot_ -= glm::dvec3(picture_height * (shares.x * pose_.right() + shares.y * pose_.up()));
    place_eye();
}

void OrbitCamera::zoom(float factor) {
    const float radius = radius_of(scene_);
    distance_ =
        std::clamp(distance_ * factor, std::min(distance_, nearest_), std::max(distance_, farthest_orbit * radius));
    place_eye();
}

View OrbitCamera::view(float aspect) const {
    const float gap = glm::distance(glm::vec3(pose_.position), middle_of(scene_)) - radius_of(scene_);
    return view_from(pose_, {field_of_view_, aspect, std::max(gap / 4, distance_ / 100)}, scene_);
}

}  // namespace terrabake::viewer
