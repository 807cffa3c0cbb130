#include "material/dress.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <memory>

#include "core/geometry.h"
#include "material/maps.h"
#include "material/rules.h"

namespace terrabake {
namespace {

std::vector<LayerWeights> weigh_vertices(const Geometry& geometry, const LayerRules& rules) {
    std::vector<LayerWeights> weights(geometry.vertices.size());
    tbb::parallel_for(std::size_t{0}, weights.size(), [&](std::size_t i) {
        const Vertex& vertex = geometry.vertices[i];
        weights[i] = quantise_weights(
            rules.weights_at(to_metres(geometry.lattice, vertex.position), decode_normal(vertex.normal).y));
    });
    return weights;
}

}  // namespace

void dress_terrain(Terrain& terrain, const Heightfield* field, const MaterialSet& set, const DressOptions& options) {
    terrain.base_colour = set.base_colour;
    terrain.layers.clear();
    for (const auto& [layer, tile, grass, rules] : set.layers) {
        const double unit = tile.unit == Level::Unit::share ? std::max(terrain.size[0], terrain.size[2]) : 1;
        terrain.layers.emplace_back(layer).tile_size = static_cast<float>(tile.value * unit);
    }

    const LayerRules rules(set, Landform(terrain, field, options.seed, options.shared_scale));
    const bool with_maps = options.maps && field != nullptr;
    terrain.maps = with_maps ? bake_maps(*field, rules, options.map_size) : Maps{};
    terrain.vertex_weights = with_maps ? std::vector<LayerWeights>{} : weigh_vertices(terrain.geometry, rules);
}

std::function<float(const glm::vec3&, const glm::vec3&)> grass_suitability(const Terrain& terrain,
                                                                           const Heightfield* field,
                                                                           const MaterialSet& set, std::uint64_t seed,
                                                                           bool shared_scale) {
    glm::vec4 density(0);
    for (int i = 0; i < static_cast<int>(set.layers.size()); ++i) density[i] = set.layers[i].grass;
    const auto rules = std::make_shared<const LayerRules>(set, Landform(terrain, field, seed, shared_scale));
    return [rules, density, field](glm::vec3 position, glm::vec3 normal) {
        if (field != nullptr) {
            position.y = field->height_at(position.x, position.z);
            normal = field->normal_at(position.x, position.z);
        }
        return glm::dot(density, rules->weights_at(position, normal.y));
    };
}

}  // namespace terrabake
