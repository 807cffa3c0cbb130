#pragma once

#include <optional>

#include "core/ground.h"
#include "viewer/camera/pose.h"

namespace terrabake::viewer {

/// What the walker is told to do, each from -1 to 1.
struct Stride {
    float forward = 0;
    float rightward = 0;
    float turn_right = 0;
    float tilt_up = 0;
    bool run = false;
};

/// Walks over the ground with the eye at a set height. Its pace is in eye heights, so it suits a terrain of any size.
class WalkCamera {
public:
    static constexpr float eye_heights_a_second = 4;
    static constexpr float degrees_a_second = 90;
    static constexpr float run_factor = 4;
    static constexpr float field_of_view = 60;

    /// Stands on the topmost ground at the start's X and Z, or where there is none at the start itself.
    /// The geometry must outlive the camera.
    WalkCamera(const Geometry& geometry, const Pose& start, float eye_height);

    void step(const Stride& stride, float seconds);
    void turn(float rightward, float upward) { pose_.turn(rightward, upward); }

    const Pose& pose() const { return pose_; }
    View view(float aspect) const;

private:
    std::optional<float> ground_at(const glm::vec3& eye) const;
    void follow_ground(float seconds);

    Ground ground_;
    Bounds scene_;
    float eye_height_;
    Pose pose_;
};

}  // namespace terrabake::viewer
