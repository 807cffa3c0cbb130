#include "field/sun_shadow.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <vector>

#include "core/colour.h"
#include "field/ground.h"

namespace terrabake {
namespace {

constexpr int shadow_side = 512;
/// Half the angle of the lamp, in radians: a studio's, far wider than the sun's, which hides the mesh's facets.
constexpr float lamp_radius = 0.2F;

std::vector<float> heights_at_texels(const Terrain& terrain, const Image& layout) {
    const Ground ground(terrain.geometry);
    std::vector<float> heights;
    heights.reserve(layout.pixels.size());
    for (int y = 0; y < layout.height; ++y) {
        for (int x = 0; x < layout.width; ++x) {
            const auto point = ground.at(((x + 0.5) / layout.width - 0.5) * terrain.size[0],
                                         ((y + 0.5) / layout.height - 0.5) * terrain.size[2]);
            heights.push_back(point ? static_cast<float>(point->height) : 0);
        }
    }
    return heights;
}

}  // namespace

Image sun_shadow(const Terrain& terrain, const glm::vec3& towards_sun) {
    const glm::vec2 bearing(towards_sun.x, towards_sun.z);
    const glm::dvec2 size(terrain.size[0], terrain.size[2]);
    const bool has_ground = terrain.mesh_kind != MeshKind::keep && size.x > 0 && size.y > 0;
    if (!has_ground || glm::length(bearing) < 1e-3F) return {1, 1, {{255, 255, 255, 255}}};

    const glm::ivec2 texels = glm::max(glm::ceil(size / std::max(size.x, size.y) * double{shadow_side}), 1.0);
    const glm::vec2 texel = size / glm::dvec2(texels);
    Image shadow{texels.x, texels.y, std::vector<Rgba8>(static_cast<std::size_t>(texels.x) * texels.y)};
    const std::vector<float> heights = heights_at_texels(terrain, shadow);

    // The steepest rise towards the sun. The nearest ground is left to the normals, which know it better.
    std::vector<float> horizon(heights.size(), -1e3F);
    for (int reach = 3; reach < shadow_side; reach += 1 + reach / 12) {
        const glm::ivec2 step = glm::round(glm::normalize(bearing) * static_cast<float>(reach));
        const float per_run = 1 / glm::length(glm::vec2(step) * texel);
        for (int y = std::max(0, -step.y); y < std::min(texels.y, texels.y - step.y); ++y) {
            const int row = y * texels.x;
            const int offset = step.y * texels.x + step.x;
            for (int i = row + std::max(0, -step.x); i < row + std::min(texels.x, texels.x - step.x); ++i) {
                horizon[i] = std::max(horizon[i], (heights[i + offset] - heights[i]) * per_run);
            }
        }
    }

    const float sun = std::atan2(towards_sun.y, glm::length(bearing));
    const float radius = std::clamp(sun, 0.01F, lamp_radius);  // So that level ground never shades itself.
    for (std::size_t i = 0; i < horizon.size(); ++i) {
        const std::uint8_t lit = to_byte(glm::smoothstep(-radius, radius, sun - std::atan(horizon[i])));
        shadow.pixels[i] = {lit, lit, lit, 255};
    }
    return shadow;
}

}  // namespace terrabake
