#include "viewer/camera/pose.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace terrabake::viewer {

glm::vec3 Pose::up() const {
    return glm::cross(right(), forward());
}

void Pose::turn(float rightward, float upward) {
    heading = glm::mod(heading + rightward, 360.0F);
    pitch = std::clamp(pitch + upward, -90.0F, 90.0F);
}

View view_from(const Pose& pose, const Lens& lens, const Bounds& scene) {
    const glm::mat3 turn = glm::transpose(glm::mat3(pose.right(), pose.up(), -pose.forward()));
    const double far_plane =
        lens.near_plane + glm::distance(pose.position, glm::dvec3(middle_of(scene))) + 2 * radius_of(scene);
    return {glm::translate(glm::dmat4(turn), -pose.position),
            perspective(lens.field_of_view, lens.aspect, lens.near_plane, far_plane)};
}

glm::vec3 middle_of(const Bounds& bounds) {
    return (glm::make_vec3(bounds.low.data()) + glm::make_vec3(bounds.high.data())) / 2.0F;
}

float radius_of(const Bounds& bounds) {
    return glm::distance(glm::make_vec3(bounds.low.data()), glm::make_vec3(bounds.high.data())) / 2;
}

View shift_sideways(const View& view, float offset) {
    return {glm::translate(glm::dmat4(1), {-offset, 0, 0}) * view.view, view.projection};
}

}  // namespace terrabake::viewer
