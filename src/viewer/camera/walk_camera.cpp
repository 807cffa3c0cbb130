#include "viewer/camera/walk_camera.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/geometry.h"

namespace terrabake::viewer {
namespace {

// In eye heights. The head is kept clear of the ground, and holds the corners of the near plane.
constexpr float head_radius = 0.25F;
constexpr float near_plane = 0.08F;

// Seconds in which the eye makes up all but 1/e of a change in the ground's height.
constexpr float settling_time = 0.12F;

}  // namespace

WalkCamera::WalkCamera(const Geometry& geometry, const Pose& start, float eye_height)
    : ground_(geometry), scene_(bounds_of(geometry)), eye_height_(eye_height), pose_(start) {
    if (const auto point = ground_.at(start.position.x, start.position.z)) {
        pose_.position.y = static_cast<float>(point->height) + eye_height;
    }
    follow_ground(0);
}

void WalkCamera::step(const Stride& stride, float seconds) {
    const float pace = eye_heights_a_second * (stride.run ? run_factor : 1);
    const float diagonal = std::max(1.0F, std::hypot(stride.forward, stride.rightward));
    // Short moves, so that a slow frame neither skips a ridge nor slips under a ramp.
    const int moves = std::max(1, static_cast<int>(std::ceil(seconds * pace / head_radius)));
    const float moment = seconds / static_cast<float>(moves);
    for (int move = 0; move < moves; ++move) {
        pose_.turn(stride.turn_right * degrees_a_second * moment, stride.tilt_up * degrees_a_second * moment);
        const glm::vec3 way = stride.forward * direction_to(pose_.heading, 0) + stride.rightward * pose_.right();
        pose_.position += way * (pace * eye_height_ * moment / diagonal);
        follow_ground(moment);
    }
}

View WalkCamera::view(float aspect) const {
    return view_from(pose_, {field_of_view, aspect, near_plane * eye_height_}, scene_);
}

// Ground below the eye comes first, so that one can walk under an arch.
std::optional<float> WalkCamera::ground_at(const glm::vec3& eye) const {
    std::optional<Ground::Point> point = ground_.at(eye.x, eye.z, eye.y);
    if (!point) point = ground_.at(eye.x, eye.z);
    return point ? std::optional(static_cast<float>(point->height)) : std::nullopt;
}

void WalkCamera::follow_ground(float seconds) {
    const std::optional<float> underfoot = ground_at(pose_.position);
    if (!underfoot) return;
    const float radius = head_radius * eye_height_;
    float highest = *underfoot;
    for (int bearing = 0; bearing < 360; bearing += 45) {
        const glm::vec3 beside = pose_.position + radius * direction_to(static_cast<float>(bearing), 0);
        highest = std::max(highest, ground_at(beside).value_or(highest));
    }
    const float eased = std::lerp(*underfoot + eye_height_, pose_.position.y, std::exp(-seconds / settling_time));
    pose_.position.y = std::max(eased, highest + radius);
}

}  // namespace terrabake::viewer
