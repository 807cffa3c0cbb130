#include "viewer/xr/pose.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/geometry.h"

namespace terrabake::xr {

glm::mat4 Pose::matrix() const {
    return glm::translate(glm::mat4(1), position) * glm::mat4_cast(orientation);
}

Pose relative_to(const Pose& origin, const Pose& pose) {
    return {glm::conjugate(origin.orientation) * pose.orientation, origin.to_local(pose.position)};
}

Pose between(const Pose& from, const Pose& to, float share) {
    return {glm::normalize(glm::slerp(from.orientation, to.orientation, share)),
            glm::mix(from.position, to.position, share)};
}

glm::quat looking(float heading, float pitch) {
    return glm::angleAxis(heading, glm::vec3(0, 1, 0)) * glm::angleAxis(pitch, glm::vec3(1, 0, 0));
}

float heading_of(const glm::vec3& direction) {
    return std::atan2(-direction.x, -direction.z);
}

float pitch_of(const glm::vec3& direction) {
    return std::atan2(direction.y, std::hypot(direction.x, direction.z));
}

float heading_of(const Pose& head) {
    const glm::vec3 gaze = head.forward();
    const glm::vec3 crown = head.orientation * glm::vec3(0, 1, 0);
    // Someone who looks straight down faces where the crown of their head points. The high odd power keeps
    // a tilt of the head from turning the heading at any usual pitch.
    return heading_of(gaze - std::pow(gaze.y, 15.0F) * crown);
}

Extent extent_of(const Terrain& terrain, bool is_world) {
    const Bounds bounds = bounds_of(terrain.geometry);
    glm::vec3 low = glm::make_vec3(bounds.low.data());
    glm::vec3 high = glm::make_vec3(bounds.high.data());
    // A legend stands beside the base, and needs its share of the table.
    const float floor = low.y;
    for (const MarkingVertex& vertex : terrain.markings.vertices) {
        low = glm::min(low, glm::make_vec3(vertex.position.data()));
        high = glm::max(high, glm::make_vec3(vertex.position.data()));
    }
    low.y = floor;
    constexpr float least_side = 1e-6F;
    // To life size, or until a cell of the grid is a metre wide.
    const double metre_cells = terrain.grid[0] / std::max<double>(terrain.size[0], least_side);
    const double largest_scale = is_world ? std::max(terrain.place ? terrain.place->scale : 1, metre_cells) : 0;
    return {{(low.x + high.x) / 2, floor, (low.z + high.z) / 2},
            glm::max(high - low, least_side),
            static_cast<float>(largest_scale)};
}

glm::dmat4 model_matrix(const Transform& transform, const Extent& extent) {
    return glm::translate(glm::scale(glm::dmat4(transform.pose.matrix()), glm::dvec3(transform.scale)),
                          -glm::dvec3(extent.foot) - transform.shift);
}

Transform pivoted_on(const glm::dvec3& point, const Transform& transform, const Extent& extent) {
    const glm::vec3 in_room = model_matrix(transform, extent) * glm::dvec4(point, 1);
    return {{transform.pose.orientation, in_room}, transform.scale, point - glm::dvec3(extent.foot)};
}

DepthRange depth_range(const Pose& head, const Transform& transform, float radius) {
    // The eyes focus at two metres on a HoloLens, and strain to converge on anything much nearer than this.
    constexpr float nearest = 0.3F;
    // A range that fits a room seldom has to change, and 16-bit depth still resolves 0.05 mm at a metre.
    constexpr float room = 20;
    const float reach = glm::distance(head.position, transform.pose.position) +
                        (radius + static_cast<float>(glm::length(transform.shift))) * transform.scale;
    return {nearest, std::max(room, 1.1F * reach)};
}

View eye_view(const Pose& eye, const FieldOfView& field, const DepthRange& range) {
    const auto side = [&](float angle) { return range.nearest * std::tan(angle); };
    return {glm::translate(glm::mat4_cast(glm::conjugate(eye.orientation)), -eye.position),
            glm::frustumRH_ZO(side(field.left), side(field.right), side(field.down), side(field.up), range.nearest,
                              range.farthest)};
}

}  // namespace terrabake::xr
