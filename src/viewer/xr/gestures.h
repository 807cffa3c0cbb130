// One pinching hand moves the hologram; two turn and scale it; a double tap asks for it back.
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <optional>

#include "viewer/xr/pose.h"

namespace terrabake::xr {

/// A hand, or a controller whose select button is the pinch.
struct Hand {
    std::optional<glm::vec3> position;  ///< Nothing while it is not tracked.
    bool pinching = false;
    std::optional<Pose> aim;             ///< It points along -Z.
    std::optional<glm::vec3> fingertip;  ///< Of the index finger.
};

using Hands = std::array<Hand, 2>;

enum class Gesture { none, holding, double_tap };

class Gestures {
public:
    /// Call once a frame. While the result is `holding`, it has moved `transform` with the hands, keeping it level.
    /// `radius` is the terrain's at scale 1, which limits how far it shrinks and grows, unless `largest_scale` is more.
    Gesture update(const Hands& hands, double seconds, float radius, Transform& transform, float largest_scale = 0);

private:
    /// Where each hand is, if it pinches.
    using Pinches = std::array<std::optional<glm::vec3>, 2>;

    Gesture let_go(bool hand_in_sight, double seconds, Transform& transform);

    Pinches followed_;  ///< As they were when the hologram last moved with them.
    bool holding_ = false;
    bool used_both_ = false;
    double pinched_at_ = 0;
    std::optional<double> tapped_at_;
};

}  // namespace terrabake::xr
