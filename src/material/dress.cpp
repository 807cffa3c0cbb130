#include "material/dress.h"

#include <glm/common.hpp>

#include "core/colour.h"
#include "core/geometry.h"

namespace terrabake {
namespace {

LayerWeights alpine_weights(const Terrain& terrain, const glm::vec3& position, const glm::vec3& normal) {
    const float height = terrain.size[1] > 0 ? position.y / static_cast<float>(terrain.size[1]) : 0;
    const std::uint8_t snow = to_byte(glm::smoothstep(0.6F, 0.7F, height));
    const auto rock = static_cast<std::uint8_t>((255 - snow) * (1 - glm::smoothstep(0.7F, 0.85F, normal.y)));
    return {static_cast<std::uint8_t>(255 - snow - rock), rock, snow, 0};
}

}  // namespace

void dress_terrain(Terrain& terrain, const Heightfield*, const MaterialSet&, const DressOptions&) {
    terrain.layers = {{.name = "meadow", .tint = {0.13F, 0.2F, 0.05F}},
                      {.name = "rock", .tint = {0.22F, 0.2F, 0.18F}},
                      {.name = "snow", .tint = {0.85F, 0.87F, 0.9F}}};
    terrain.vertex_weights.clear();
    for (const Vertex& vertex : terrain.geometry.vertices) {
        terrain.vertex_weights.push_back(alpine_weights(terrain, to_metres(terrain.geometry.lattice, vertex.position),
                                                        decode_normal(vertex.normal)));
    }
}

std::function<float(const glm::vec3&, const glm::vec3&)> grass_suitability(const Terrain& terrain, const Heightfield*,
                                                                           const MaterialSet&, std::uint64_t) {
    return [&terrain](const glm::vec3& position, const glm::vec3& normal) {
        return alpine_weights(terrain, position, normal)[0] / 255.0F;
    };
}

}  // namespace terrabake
