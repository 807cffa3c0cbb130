#pragma once

#include <glm/vec3.hpp>

#include "core/view.h"

namespace terrabake::viewer {

/// Where an eye stands and looks. It has no roll to go wrong.
struct Pose {
    glm::dvec3 position{0};
    float heading = 0;  ///< A compass bearing in degrees: 0 looks along -Z and 90 along +X.
    float pitch = 0;    ///< Degrees above the horizon.

    glm::vec3 forward() const { return direction_to(heading, pitch); }
    glm::vec3 right() const { return direction_to(heading + 90, 0); }
    glm::vec3 up() const;

    /// Keeps the heading within 0 to 360, and stops the pitch at straight up and down.
    void turn(float rightward, float upward);

    bool operator==(const Pose&) const = default;
};

struct Lens {
    float field_of_view;  ///< Vertical, in degrees.
    float aspect;         ///< Width over height.
    float near_plane;
};

/// The far plane lies beyond all of `scene`.
View view_from(const Pose& pose, const Lens& lens, const Bounds& scene);

glm::vec3 middle_of(const Bounds& bounds);
float radius_of(const Bounds& bounds);

/// The view of an eye that stands `offset` metres to the right, and looks the same way.
View shift_sideways(const View& view, float offset);

}  // namespace terrabake::viewer
