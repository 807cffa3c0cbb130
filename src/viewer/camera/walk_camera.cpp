#include "viewer/camera/walk_camera.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <memory>
#include <utility>

#include "core/geometry.h"
#include "core/ground.h"

namespace terrabake::viewer {
namespace {

// In eye heights. The head is kept clear of the ground, and holds the corners of the near plane.
constexpr float head_radius = 0.25F;
constexpr float near_plane = 0.08F;

// Seconds in which the eye makes up all but 1/e of a change in the ground's height.
constexpr float settling_time = 0.12F;

}  // namespace

HeightQuery heights_of(const Geometry& geometry) {
    return [ground = std::make_shared<Ground>(geometry)](double x, double z, double ceiling) {
        return ground->height_at(x, z, ceiling);
    };
}

WalkCamera::WalkCamera(HeightQuery ground, const Bounds& scene, const Pose& start, float eye_height)
    : ground_(std::move(ground)), scene_(scene), eye_height_(eye_height), pose_(start) {
    if (const auto height = ground_(start.position.x, start.position.z, HUGE_VAL)) {
        pose_.position.y = *height + eye_height;
    }
    follow_ground(0);
}

WalkCamera::WalkCamera(const Geometry& geometry, const Pose& start, float eye_height)
    : WalkCamera(heights_of(geometry), bounds_of(geometry), start, eye_height) {}

void WalkCamera::step(const Stride& stride, float seconds) {
    const float pace = eye_heights_a_second * (stride.run ? run_factor : 1);
    const float diagonal = std::max(1.0F, std::hypot(stride.forward, stride.rightward));
    // Short moves, so that a slow frame neither skips a ridge nor slips under a ramp.
    const int moves = std::max(1, static_cast<int>(std::ceil(seconds * pace / head_radius)));
    const float moment = seconds / static_cast<float>(moves);
    for (int move = 0; move < moves; ++move) {
        pose_.turn(stride.turn_right * degrees_a_second * moment, stride.tilt_up * degrees_a_second * moment);
        const glm::vec3 way = stride.forward * direction_to(pose_.heading, 0) + stride.rightward * pose_.right();
        pose_.position += glm::dvec3(way * (pace * eye_height_ * moment / diagonal));
        follow_ground(moment);
    }
}

View WalkCamera::view(float aspect) const {
    return view_from(pose_, {field_of_view, aspect, near_plane * eye_height_}, scene_);
}

// Ground below the eye comes first, so that one can walk under an arch.
std::optional<double> WalkCamera::ground_at(const glm::dvec3& eye) const {
    const std::optional<double> below = ground_(eye.x, eye.z, eye.y);
    return below ? below : ground_(eye.x, eye.z, HUGE_VAL);
}

void WalkCamera::follow_ground(float seconds) {
    const std::optional<double> underfoot = ground_at(pose_.position);
    if (!underfoot) return;
    const float radius = head_radius * eye_height_;
    double highest = *underfoot;
    for (int bearing = 0; bearing < 360; bearing += 45) {
        const glm::dvec3 beside = pose_.position + glm::dvec3(radius * direction_to(static_cast<float>(bearing), 0));
        highest = std::max(highest, ground_at(beside).value_or(highest));
    }
    const double eased = std::lerp(*underfoot + eye_height_, pose_.position.y, std::exp(-seconds / settling_time));
    pose_.position.y = std::max(eased, highest + radius);
}

}  // namespace terrabake::viewer
