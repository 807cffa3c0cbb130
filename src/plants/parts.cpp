#include "plants/parts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/colour.h"

namespace terrabake::plants {
namespace {

constexpr float bark_metres = 1.3F;
constexpr std::array<float, 12> twelfth_cosines{1,  0.8660254F,  0.5F,  0, -0.5F, -0.8660254F,
                                                -1, -0.8660254F, -0.5F, 0, 0.5F,  0.8660254F};

/// Zeros in the low bits cost nothing in the file.
template <class Vector>
Vector on_steps(const Vector& value, float steps) {
    return glm::round(value * steps) / steps;
}

}  // namespace

void add_vertex(SpeciesPart& part, const glm::vec3& position, const glm::vec3& normal, const glm::vec2& uv,
                const glm::vec3& colour, float sky) {
    const glm::vec3 p = on_steps(position, 512);
    const glm::vec3 n = on_steps(glm::normalize(normal), 128);
    const glm::vec2 t = on_steps(uv, 512);
    part.vertices.push_back({{p.x, p.y, p.z},
                             {n.x, n.y, n.z},
                             {t.x, t.y},
                             {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), to_byte(sky)}});
}

void join_last_grid(SpeciesPart& part, std::uint32_t columns, std::uint32_t rows) {
    const auto first = static_cast<std::uint32_t>(part.vertices.size()) - columns * rows;
    for (std::uint32_t row = 0; row + 1 < rows; ++row) {
        for (std::uint32_t column = 0; column + 1 < columns; ++column) {
            const std::uint32_t at = first + row * columns + column;
            part.indices.insert(part.indices.end(), {at, at + 1, at + columns + 1, at, at + columns + 1, at + columns});
        }
    }
}

void add_limb(SpeciesPart& part, std::span<const LimbRing> rings, std::uint32_t sides) {
    const float wraps = std::max(std::round(8 * rings[std::min<std::size_t>(1, rings.size() - 1)].radius), 1.0F);
    glm::vec3 across = glm::normalize(glm::vec3(1, 0.013F, 0.37F));
    float along = 0;
    for (std::size_t i = 0; i < rings.size(); ++i) {
        const glm::vec3& before = rings[i == 0 ? 0 : i - 1].centre;
        const glm::vec3 heading = glm::normalize(rings[std::min(i + 1, rings.size() - 1)].centre - before);
        across = glm::normalize(across - heading * glm::dot(across, heading));
        along += glm::distance(before, rings[i].centre);
        for (std::uint32_t side = 0; side <= sides; ++side) {
            const std::uint32_t twelfth = side * 12 / sides;
            const glm::vec3 out = twelfth_cosines[twelfth % 12] * across +
                                  twelfth_cosines[(twelfth + 9) % 12] * glm::cross(heading, across);
            add_vertex(part, rings[i].centre + rings[i].radius * out, out,
                       {wraps * static_cast<float>(twelfth) / 12, -along / bark_metres}, glm::vec3(1), rings[i].sky);
        }
    }
    join_last_grid(part, sides + 1, static_cast<std::uint32_t>(rings.size()));
}

}  // namespace terrabake::plants
