#include "core/grass_pose.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/maths.h"

namespace terrabake {

glm::vec3 root_of(const Bounds& roots, const GrassInstance& instance) {
    glm::vec3 position;
    for (int axis = 0; axis < 3; ++axis) {
        position[axis] = static_cast<float>(
            std::lerp(double{roots.low[axis]}, double{roots.high[axis]}, instance.position[axis] / 65535.0));
    }
    return position;
}

GrassPose pose_of(const Grass& grass, const GrassInstance& instance) {
    const float up_x = instance.up[0] / 32767.0F;
    const float up_z = instance.up[1] / 32767.0F;
    const float up_y = std::sqrt(std::max(0.0F, 1 - up_x * up_x - up_z * up_z));
    const glm::quat lean = glm::normalize(glm::quat(1 + up_y, up_z, 0, -up_x));
    const float half_yaw = instance.yaw * (std::numbers::pi_v<float> / 65536);
    const glm::quat yaw(maths::cos(half_yaw), 0, maths::sin(half_yaw), 0);
    return {root_of(grass.roots, instance), lean * yaw,
            std::lerp(grass.scale_range[0], grass.scale_range[1], instance.scale / 255.0F)};
}

}  // namespace terrabake
