#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

#include "core/image.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// A painted density, laid over the terrain from above like its heightmap. Black or transparent is bare.
class GrassMask {
public:
    GrassMask(const Image& image, const Bounds& terrain);

    /// From 0 to 1. Pixels are not blended, so no tuft strays into a black one.
    float at(const glm::vec3& position) const;

    /// True only if the whole box is bare. It may miss that for a box next to paint.
    bool is_bare(const glm::vec3& low, const glm::vec3& high) const;

private:
    struct Level {
        int width;
        int height;
        std::vector<std::uint8_t> values;

        std::uint8_t at(int x, int y) const { return values[static_cast<std::size_t>(y) * width + x]; }
    };

    std::array<int, 2> pixel_of(const glm::vec3& position) const;

    Bounds terrain_;
    std::vector<Level> levels_;  ///< Each holds the greatest of four values of the one before.
};

}  // namespace terrabake
