// The pieces that plants are built from. Colours are linear.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>

#include "terrabake/terrain.h"

namespace terrabake::plants {

inline constexpr glm::vec3 upward(0, 1, 0);

void add_vertex(SpeciesPart& part, const glm::vec3& position, const glm::vec3& normal, const glm::vec2& uv,
                const glm::vec3& colour, float sky);

/// Joins the last `columns` x `rows` vertices, given row by row, into quads.
void join_last_grid(SpeciesPart& part, std::uint32_t columns, std::uint32_t rows);

struct LimbRing {
    glm::vec3 centre;
    float radius;
    float sky;
};

/// A tube of 3, 4, 6 or 12 sides.
void add_limb(SpeciesPart& part, std::span<const LimbRing> rings, std::uint32_t sides);

}  // namespace terrabake::plants
