#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

#include "terrabake/terrain.h"

namespace terrabake {

/// A point p of the tuft stands at position + rotation * (scale * p).
struct GrassPose {
    glm::vec3 position;
    glm::quat rotation;
    float scale;
};

glm::vec3 root_of(const Bounds& roots, const GrassInstance& instance);
GrassPose pose_of(const Grass& grass, const GrassInstance& instance);

}  // namespace terrabake
