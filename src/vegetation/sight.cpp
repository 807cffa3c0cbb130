#include "vegetation/sight.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>

namespace terrabake {

bool Sight::may_see(const glm::vec3& centre, float radius) const {
    const auto sees = [&](const glm::mat4& clip) {
        for (int side = 0; side < 4; ++side) {
            const glm::vec4 plane = glm::row(clip, 3) + (side % 2 == 0 ? 1.0F : -1.0F) * glm::row(clip, side / 2);
            if (glm::dot(plane, glm::vec4(centre, 1)) < -radius * glm::length(glm::vec3(plane))) return false;
        }
        return true;
    };
    return clip_from_terrain.empty() || std::ranges::any_of(clip_from_terrain, sees);
}

}  // namespace terrabake
