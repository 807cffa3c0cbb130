// Where the hologram stands, and how an eye sees it. Spaces are OpenXR's: metres, Y up, looking along -Z.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "core/view.h"

namespace terrabake::xr {

struct Pose {
    glm::quat orientation{1, 0, 0, 0};
    glm::vec3 position{0};
};

/// `pose` as seen from `origin`, where both are given in one space.
Pose relative_to(const Pose& origin, const Pose& pose);

struct Placement {
    Pose pose;        ///< Of the terrain's origin.
    float scale = 1;  ///< 1 is the baked size.
};

/// Level, a metre ahead of the eyes and half a metre below, with the heightmap's top edge farthest away.
Placement place_ahead(const Pose& head);

glm::mat4 model_matrix(const Placement& placement);

/// The angle of each side of an eye's frustum from its axis, in radians. Left and down are usually negative.
struct FieldOfView {
    float left;
    float right;
    float up;
    float down;
};

struct DepthRange {
    float nearest;
    float farthest;
};

/// Holds all of a terrain whose points lie within `radius` of its origin, apart from what is too near for comfort.
DepthRange depth_range(const Pose& head, const Placement& placement, float radius);

View eye_view(const Pose& eye, const FieldOfView& field, const DepthRange& range);

}  // namespace terrabake::xr
