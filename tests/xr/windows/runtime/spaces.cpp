// Reference spaces and the eyes.
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "simulation.h"

namespace simulated {
namespace {

constexpr float eye_separation = 0.064F;

XrResult create_reference_space(XrSession session, const XrReferenceSpaceCreateInfo* given, XrSpace* space) {
    usable(session);
    const auto& info = typed(given, XR_TYPE_REFERENCE_SPACE_CREATE_INFO);
    const XrReferenceSpaceType type = info.referenceSpaceType;
    require(type == XR_REFERENCE_SPACE_TYPE_VIEW || type == XR_REFERENCE_SPACE_TYPE_LOCAL ||
                (type == XR_REFERENCE_SPACE_TYPE_UNBOUNDED_MSFT &&
                 is_enabled(XR_MSFT_UNBOUNDED_REFERENCE_SPACE_EXTENSION_NAME)),
            XR_ERROR_REFERENCE_SPACE_UNSUPPORTED, "the reference space was not offered");
    const auto origin = [type](XrTime) { return type == XR_REFERENCE_SPACE_TYPE_VIEW ? world().head : world().origin; };
    *space = add_object(XrSpace_T{origin, matrix_of(info.poseInReferenceSpace)});
    return XR_SUCCESS;
}

XrResult locate_space(XrSpace space, XrSpace base, XrTime time, XrSpaceLocation* given) {
    XrSpaceLocation& location = typed(given, XR_TYPE_SPACE_LOCATION);
    const std::optional<glm::mat4> here = locate(space, time);
    const std::optional<glm::mat4> there = locate(base, time);
    const bool guessed =
        world().tracking == Tracking::guessed || (space->is_anchor && world().anchor_tracking == Tracking::guessed);
    location.locationFlags = !here || !there ? 0 : guessed ? only_valid : valid_and_tracked;
    location.pose = here && there ? pose_of(glm::inverse(*there) * *here) : nonsense_pose;
    return XR_SUCCESS;
}

XrResult locate_views(XrSession session, const XrViewLocateInfo* given, XrViewState* state, std::uint32_t capacity,
                      std::uint32_t* count, XrView* views) {
    usable(session);
    const auto& info = typed(given, XR_TYPE_VIEW_LOCATE_INFO);
    require_stereo(info.viewConfigurationType);
    const std::optional<glm::mat4> space = locate(info.space, info.displayTime);
    const bool guessed = world().tracking == Tracking::guessed;
    typed(state, XR_TYPE_VIEW_STATE).viewStateFlags = !space ? 0 : guessed ? only_valid : valid_and_tracked;
    const glm::mat4 head = glm::translate(world().head, {0, guessed ? 0.2F : 0, 0});
    return list(2, capacity, count, views, [&](XrView& view, std::size_t eye) {
        const glm::mat4 pose = glm::translate(head, {(eye == 0 ? -eye_separation : eye_separation) / 2, 0, 0});
        typed(&view, XR_TYPE_VIEW).pose = space ? pose_of(glm::inverse(*space) * pose) : nonsense_pose;
        // Lopsided, as real ones are, and wide enough to hold a whole terrain.
        view.fov = eye == 0 ? XrFovf{-0.56F, 0.50F, 0.33F, -0.40F} : XrFovf{-0.50F, 0.56F, 0.33F, -0.40F};
    });
}

}  // namespace

glm::mat4 matrix_of(const XrPosef& pose) {
    const glm::quat turn(pose.orientation.w, pose.orientation.x, pose.orientation.y, pose.orientation.z);
    require(std::abs(glm::length(turn) - 1) < 0.01F, XR_ERROR_POSE_INVALID, "an orientation is not of unit length");
    return glm::translate(glm::mat4(1), {pose.position.x, pose.position.y, pose.position.z}) * glm::mat4_cast(turn);
}

XrPosef pose_of(const glm::mat4& matrix) {
    const glm::quat turn = glm::quat_cast(matrix);
    return {{turn.x, turn.y, turn.z, turn.w}, {matrix[3].x, matrix[3].y, matrix[3].z}};
}

std::optional<glm::mat4> locate(XrSpace space, XrTime time) {
    live(space);
    usable(simulation().session);
    require(time > 0, XR_ERROR_TIME_INVALID, "a time must be positive");
    const std::optional<glm::mat4> origin = space->origin(time);
    return origin && world().tracking != Tracking::lost ? std::optional(*origin * space->offset) : std::nullopt;
}

Functions space_functions() {
    return {SIMULATED_FUNCTION(CreateReferenceSpace, create_reference_space),
            SIMULATED_FUNCTION(DestroySpace, destroy_object<XrSpace_T>), SIMULATED_FUNCTION(LocateSpace, locate_space),
            SIMULATED_FUNCTION(LocateViews, locate_views)};
}

}  // namespace simulated
