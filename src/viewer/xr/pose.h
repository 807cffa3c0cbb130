// Where things stand, and how an eye sees them. Spaces are OpenXR's: metres, Y up, looking along -Z.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "core/view.h"

namespace terrabake::xr {

struct Pose {
    glm::quat orientation{1, 0, 0, 0};
    glm::vec3 position{0};

    glm::vec3 forward() const { return orientation * glm::vec3(0, 0, -1); }
    glm::vec3 to_room(const glm::vec3& local) const { return position + orientation * local; }
    glm::vec3 to_local(const glm::vec3& point) const { return glm::conjugate(orientation) * (point - position); }
    glm::mat4 matrix() const;
};

/// `pose` as seen from `origin`, where both are given in one space.
Pose relative_to(const Pose& origin, const Pose& pose);

/// Part of the way from one to the other.
Pose between(const Pose& from, const Pose& to, float share);

// A heading is in radians, counter-clockwise from -Z as seen from above. A pitch is positive upwards.
glm::quat looking(float heading, float pitch = 0);
float heading_of(const glm::vec3& direction);
float pitch_of(const glm::vec3& direction);

/// Which way a head faces, at any pitch.
float heading_of(const Pose& head);

/// The box round all that is drawn of a terrain, in the terrain's own space.
struct Extent {
    glm::vec3 foot{0};  ///< The middle of its underside.
    glm::vec3 size{0};
    float largest_scale = 0;  ///< For a world, which has more to show than fits a room. Zero for any other terrain.

    /// From the foot to the farthest corner.
    float radius() const { return glm::length(size * glm::vec3(0.5F, 1, 0.5F)); }
};

Extent extent_of(const Terrain& terrain, bool is_world = false);

/// How a terrain stands in the room.
struct Transform {
    Pose pose;        ///< Of its foot, so that any terrain can take its place on a table.
    float scale = 1;  ///< 1 is the baked size.

    /// In a world that has outgrown the room, the pose is not the foot's but that of a point near the wearer, which
    /// lies so far from the foot in the world's space. Neither a float nor an anchor would hold still 100 km away.
    glm::dvec3 shift{0};
};

glm::dmat4 model_matrix(const Transform& transform, const Extent& extent);

/// The same place and size, told by the pose of another point of the terrain's space.
Transform pivoted_on(const glm::dvec3& point, const Transform& transform, const Extent& extent);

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

/// Holds all of a terrain whose points lie within `radius` of its foot, apart from what is too near for comfort.
DepthRange depth_range(const Pose& head, const Transform& transform, float radius);

View eye_view(const Pose& eye, const FieldOfView& field, const DepthRange& range);

}  // namespace terrabake::xr
