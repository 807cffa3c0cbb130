#include "viewer/xr/placement.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace terrabake::xr {

Pose relative_to(const Pose& origin, const Pose& pose) {
    const glm::quat back = glm::conjugate(origin.orientation);
    return {back * pose.orientation, back * (pose.position - origin.position)};
}

Placement place_ahead(const Pose& head) {
    const glm::vec3 gaze = head.orientation * glm::vec3(0, 0, -1);
    const glm::vec3 crown = head.orientation * glm::vec3(0, 1, 0);
    // Someone who looks straight down faces where the crown of their head points. The high odd power keeps
    // a tilt of the head from turning the heading at any usual pitch.
    const glm::vec3 heading = gaze - std::pow(gaze.y, 15.0F) * crown;
    const glm::quat level = glm::angleAxis(std::atan2(-heading.x, -heading.z), glm::vec3(0, 1, 0));
    return {{level, head.position + level * glm::vec3(0, -0.5F, -1)}};
}

glm::mat4 model_matrix(const Placement& placement) {
    const Pose& pose = placement.pose;
    return glm::scale(glm::translate(glm::mat4(1), pose.position) * glm::mat4_cast(pose.orientation),
                      glm::vec3(placement.scale));
}

DepthRange depth_range(const Pose& head, const Placement& placement, float radius) {
    // The eyes focus at two metres on a HoloLens, and strain to converge on anything much nearer than this.
    constexpr float nearest = 0.3F;
    // A range that fits a room seldom has to change, and 16-bit depth still resolves a twentieth of a millimetre at 1
    // m.
    constexpr float room = 20;
    const float reach = glm::distance(head.position, placement.pose.position) + radius * placement.scale;
    return {nearest, std::max(room, 1.1F * reach)};
}

View eye_view(const Pose& eye, const FieldOfView& field, const DepthRange& range) {
    const auto side = [&](float angle) { return range.nearest * std::tan(angle); };
    return {glm::translate(glm::mat4_cast(glm::conjugate(eye.orientation)), -eye.position),
            glm::frustumRH_ZO(side(field.left), side(field.right), side(field.down), side(field.up), range.nearest,
                              range.farthest)};
}

}  // namespace terrabake::xr
