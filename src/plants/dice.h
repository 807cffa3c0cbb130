#pragma once

#include <cmath>
#include <cstdint>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "core/random.h"

namespace terrabake::plants {

/// A run of random numbers. Throw once a statement, or within braces: arguments are evaluated in no fixed order.
class Dice {
public:
    Dice(std::uint64_t seed, std::uint64_t use) : key_(hash_of(seed, use)) {}

    float between(float low, float high) { return std::lerp(low, high, random_unit(key_, throws_++)); }

    /// Uniform in the unit ball.
    glm::vec3 in_ball() {
        for (;;) {
            const glm::vec3 point{between(-1, 1), between(-1, 1), between(-1, 1)};
            if (const float length = glm::length(point); length > 0.05F && length <= 1) return point;
        }
    }

private:
    std::uint64_t key_;
    std::uint64_t throws_ = 0;
};

/// A direction turned by the angle of the vector `by`. It needs no sine, which may differ between processors.
inline glm::vec2 turned(const glm::vec2& direction, const glm::vec2& by) {
    return glm::normalize(glm::vec2(direction.x * by.x - direction.y * by.y, direction.x * by.y + direction.y * by.x));
}

/// Turning by it again and again spreads things evenly, as it does a real stem's branches.
inline constexpr glm::vec2 golden_angle(-0.7373689F, 0.6754903F);

}  // namespace terrabake::plants
