#pragma once

#include <glm/vec2.hpp>

#include "viewer/camera/pose.h"

namespace terrabake::viewer {

/// Circles a pivot, and always looks at it.
class OrbitCamera {
public:
    /// Starts with the picture that the preview gives for these options.
    OrbitCamera(const Terrain& terrain, ViewOptions options);

    /// Turns the eye's line of sight by these degrees, and moves the eye to keep the pivot ahead.
    void turn(float rightward, float upward);

    /// Slides the terrain so that the pivot's point moves right and up by these shares of the picture's height.
    void pan(const glm::vec2& shares);

    /// Multiplies the distance, within limits that suit the terrain's size and its grid.
    void zoom(float factor);

    /// Slides the pivot along the line of sight, to this distance from the eye, which stays where it is.
    void focus(float distance);

    const Pose& pose() const { return pose_; }
    const glm::dvec3& pivot() const { return pivot_; }
    float distance() const { return distance_; }
    View view(float aspect) const;

private:
    void place_eye() { pose_.position = pivot_ - glm::dvec3(distance_ * pose_.forward()); }

    Bounds scene_;
    float field_of_view_;
    float nearest_;
    Pose pose_;
    glm::dvec3 pivot_{0};
    float distance_ = 1;
};

}  // namespace terrabake::viewer
