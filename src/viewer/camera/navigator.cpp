#include "viewer/camera/navigator.h"

#include <algorithm>
#include <cmath>

#include "core/geometry.h"

namespace terrabake::viewer {
namespace {

constexpr float eye_height_per_side = 0.035F;
constexpr float life_eye_height = 1.7F;
constexpr float first_walking_pitch = -10;
constexpr float orbit_degrees_per_picture = 180;
constexpr float zoom_per_notch = 0.85F;

// A change of radius that the old camera still frames well.
constexpr float same_size_tolerance = 0.2F;

}  // namespace

Navigator::Navigator(const Terrain& terrain, const ViewOptions& options, std::optional<float> eye_height)
    : terrain_(&terrain),
      options_(options),
      eye_height_(eye_height),
      radius_(radius_of(bounds_of(terrain.geometry))),
      orbit_(terrain, options) {}

void Navigator::steer(const Steering& steering, float seconds) {
    const Stride& stride = steering.stride;
    if (!walk_ && (stride.forward != 0 || stride.rightward != 0)) toggle_walking();
    if (walk_) {
        walk_->turn(steering.drag.x * WalkCamera::field_of_view, steering.drag.y * WalkCamera::field_of_view);
        walk_->step(stride, seconds);
        return;
    }
    const glm::vec2 degrees = steering.drag * orbit_degrees_per_picture +
                              glm::vec2(stride.turn_right, stride.tilt_up) * WalkCamera::degrees_a_second * seconds;
    orbit_.turn(degrees.x, degrees.y);
    orbit_.pan(steering.slide);
    orbit_.zoom(std::pow(zoom_per_notch, steering.wheel));
}

void Navigator::toggle_walking() {
    if (walk_) {
        walk_.reset();
    } else {
        walk_from({orbit_.pivot(), orbit_.pose().heading, terrain_->look == Look::life ? 0 : first_walking_pitch});
    }
}

void Navigator::reset(int width, int height) {
    options_.width = width;
    options_.height = height;
    *this = Navigator(*terrain_, options_, eye_height_);
}

void Navigator::move_to(const Terrain& terrain) {
    terrain_ = &terrain;
    if (std::abs(radius_of(bounds_of(terrain.geometry)) - radius_) > same_size_tolerance * radius_) {
        reset(options_.width, options_.height);
    } else if (walk_) {
        walk_from(Pose(walk_->pose()));
    }
}

void Navigator::walk_from(const Pose& start) {
    const auto side = static_cast<float>(std::max(terrain_->size[0], terrain_->size[2]));
    walk_.emplace(terrain_->geometry, start,
                  eye_height_.value_or(terrain_->look == Look::life ? life_eye_height : eye_height_per_side * side));
}

}  // namespace terrabake::viewer
