// Which chunks and how many tufts a view needs.
#pragma once

#include <cstddef>

#include "core/view.h"

namespace terrabake::viewer {

/// A view, with what follows from it in terrain space.
class Eye {
public:
    explicit Eye(const View& view, const glm::dmat4& model = glm::dmat4(1));

    const glm::mat4& clip_from_terrain() const { return clip_from_terrain_; }
    const glm::vec3& position() const { return position_; }

    /// False only for a box that lies wholly outside.
    bool may_see(const Bounds& box) const;

    /// From the eye to the nearest point of the box.
    float distance_to(const Bounds& box) const;

    /// Grass is thinned from here on, where a tuft shrinks to a 200th of the picture's height: 5 pixels on a HoloLens.
    /// The share that is kept falls with the square of the distance, which leaves as many tufts to a pixel.
    float thinning_distance(float tuft_height) const;

    /// How long a leading part of the table holds every tuft that is kept.
    std::size_t tufts_needed(std::size_t count, const Bounds& roots, float tuft_height) const;

private:
    Frustum frustum_;
    glm::mat4 clip_from_terrain_;
    glm::vec3 position_;
    float magnification_;
};

/// A tuft shrinks away, rather than vanishing at once, while the share that is kept falls by this factor.
inline constexpr float grass_fade_factor = 0.75F;

}  // namespace terrabake::viewer
