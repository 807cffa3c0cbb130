#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "core/grass_pose.h"

namespace terrabake {

/// What is looked at, in the space of one terrain or tile.
struct Sight {
    glm::vec3 eye{0};
    std::vector<glm::mat4> clip_from_terrain;  ///< One for each eye. With none, all round is seen.
    float focal_pixels = 1000;                 ///< The pixels that a metre spans a metre away.
    bool grass = true;

    /// False only for a sphere that lies wholly beside or behind every view.
    bool may_see(const glm::vec3& centre, float radius) const;
};

/// Its scale already includes any shrinking away.
struct PlantPose {
    GrassPose pose;
    std::array<std::uint8_t, 3> colour;  ///< sRGB, which multiplies the mesh's own.
    float girth = 1;                     ///< A further scale across its up vector.

    /// Between two levels of detail both are drawn, and share the pixels. Given a dither from 0 to 1, the finer level
    /// has those below its fade. The coarser's fade is negative, and it has those from one more than that.
    float fade = 1;

    bool shows_at(float dither) const { return fade < 0 ? dither >= 1 + fade : dither < fade; }
};

}  // namespace terrabake
