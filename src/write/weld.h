#pragma once

#include <cstdint>
#include <vector>

#include "terrabake/terrain.h"

namespace terrabake {

/// Gives equal vertices one number, which undoes the copies that chunk borders make.
struct Weld {
    std::vector<std::uint32_t> number_of;  ///< For each of the geometry's vertices.
    std::vector<std::uint32_t> vertex_of;  ///< For each number, the first vertex that has it.
};

enum class WeldBy { position, position_and_normal };

Weld weld_vertices(const Geometry& geometry, WeldBy by);

}  // namespace terrabake
