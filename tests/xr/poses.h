// Poses in degrees, and checks on them.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <optional>

#include "viewer/xr/pose.h"

namespace terrabake::xr {

inline testing::AssertionResult is_at(const glm::vec3& actual, const glm::vec3& expected, float tolerance = 1e-5F) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is at " << actual.x << ", " << actual.y << ", " << actual.z;
}

inline glm::quat turned(float yaw, float pitch = 0, float roll = 0) {
    return glm::angleAxis(glm::radians(yaw), glm::vec3(0, 1, 0)) *
           glm::angleAxis(glm::radians(pitch), glm::vec3(1, 0, 0)) *
           glm::angleAxis(glm::radians(roll), glm::vec3(0, 0, 1));
}

inline Pose aimed(const glm::vec3& from, const glm::vec3& at) {
    return {glm::quatLookAtRH(glm::normalize(at - from), glm::vec3(0, 1, 0)), from};
}

inline testing::AssertionResult stands(const std::optional<Transform>& transform, const glm::vec3& foot, float yaw,
                                       float scale = 1) {
    if (!transform) return testing::AssertionFailure() << "it is nowhere";
    const glm::vec3 facing = transform->pose.forward();
    if (!is_at(facing, turned(yaw) * glm::vec3(0, 0, -1), 1e-4F) ||
        std::abs(transform->scale - scale) > 1e-4F * scale) {
        return testing::AssertionFailure()
               << "it faces " << glm::degrees(heading_of(facing)) << " at a scale of " << transform->scale;
    }
    return is_at(transform->pose.position, foot, 1e-4F);
}

/// A HoloLens 2's, roughly.
inline constexpr FieldOfView narrow_field{-0.375F, 0.375F, 0.25F, -0.25F};

}  // namespace terrabake::xr
