#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "terrabake/terrain.h"

namespace terrabake {

/// The rectangle of X and Z that the pictures from above cover: the rim, and a tile's margins round it.
struct MapFrame {
    glm::dvec2 corner;  ///< Towards -X and -Z.
    glm::dvec2 size;    ///< Never zero, though a kept mesh may be a single wall.
};

inline MapFrame map_frame(const Terrain& terrain) {
    const auto& [left, top, right, bottom] = terrain.tile.margins;
    const glm::dvec2 size = glm::max(glm::dvec2(terrain.size[0], terrain.size[2]), 1e-15);
    return {-size / 2.0 - glm::dvec2(left, top), size + glm::dvec2(left + right, top + bottom)};
}

}  // namespace terrabake
