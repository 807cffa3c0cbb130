#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// Says in constant time whether a part of an alpha-tested texture is clear, by a summed-area table (Crow, 1984).
class BladeMap {
public:
    explicit BladeMap(const Texture& texture);

    /// Whether nothing can be drawn between two corners, given as uv.
    bool is_clear(const glm::dvec2& low, const glm::dvec2& high) const;

private:
    glm::ivec2 size_{0};
    std::vector<std::uint32_t> sums_;  ///< With one more column and row than the texture.
};

}  // namespace terrabake
