#pragma once

#include <functional>
#include <optional>

#include "viewer/camera/pose.h"

namespace terrabake::viewer {

/// The height of the highest ground at an X and a Z that is not above a ceiling; nothing off the edge.
using HeightQuery = std::function<std::optional<double>(double x, double z, double ceiling)>;

/// The geometry must outlive it.
HeightQuery heights_of(const Geometry& geometry);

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
    WalkCamera(HeightQuery ground, const Bounds& scene, const Pose& start, float eye_height);
    /// The geometry must outlive the camera.
    WalkCamera(const Geometry& geometry, const Pose& start, float eye_height);

    void step(const Stride& stride, float seconds);
    void turn(float rightward, float upward) { pose_.turn(rightward, upward); }

    const Pose& pose() const { return pose_; }
    View view(float aspect) const;

private:
    std::optional<double> ground_at(const glm::dvec3& eye) const;
    void follow_ground(float seconds);

    HeightQuery ground_;
    Bounds scene_;
    float eye_height_;
    Pose pose_;
};

}  // namespace terrabake::viewer
