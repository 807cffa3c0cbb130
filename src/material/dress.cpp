#include "material/dress.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <memory>
#include <span>

#include "core/colour.h"
#include "core/shading_constants.h"
#include "material/maps.h"
#include "material/rules.h"
#include "material/weights.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

std::vector<LayerWeights> weigh_vertices(const Geometry& geometry, const LayerRules& rules) {
    std::vector<LayerWeights> weights(geometry.vertices.size());
    constexpr std::size_t batch = 1024;
    tbb::parallel_for(std::size_t{0}, weights.size(), batch, [&](std::size_t first) {
        std::vector<SurfacePoint> points(std::min(batch, weights.size() - first));
        std::vector<glm::vec4> covers(points.size());
        for (std::size_t i = 0; i < points.size(); ++i) points[i] = surface_point(geometry, first + i);
        rules.find_covers(points, covers);
        for (std::size_t i = 0; i < points.size(); ++i)
            weights[first + i] = quantise_weights(weights_of_covers(covers[i]));
    });
    return weights;
}

/// The last mip of an sRGB texture is its mean.
glm::vec3 mean_colour(const Texture& texture) {
    if (texture.levels.empty()) return glm::vec3(1);
    const Rgba8 mean = decompress_level(texture, texture.levels.size() - 1).at(0, 0);
    return {linear_of_byte(mean[0]), linear_of_byte(mean[1]), linear_of_byte(mean[2])};
}

glm::vec3 mean_albedo(const Layer& layer) {
    const glm::vec3 tint = glm::make_vec3(layer.tint.data());
    return layer.kind == LayerKind::rain ? tint * ShadingConstants{}.rain_ground : tint * mean_colour(layer.colour);
}

/// Grass by the vertex weights, since a rule can change many times inside one large face, and the picture does not.
class DrawnGrass {
public:
    DrawnGrass(const Terrain& terrain, const glm::vec4& density)
        : weights_(terrain.vertex_weights), density_(density), is_grassy_(glm::sign(density)) {
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            if (surface_point(terrain.geometry, i).upness <= 0) continue;
            grassiest_ = std::max(grassiest_, glm::dot(is_grassy_, weights_at(i)));
        }
    }

    float operator()(const glm::vec3&, const Ground::Point& ground) const {
        glm::vec4 weights(0);
        for (int corner = 0; corner < 3; ++corner) weights += ground.shares[corner] * weights_at(ground.face[corner]);
        // A blend can span a whole face here, and where the grassy layers are the lesser part it looks bare.
        const float showing = glm::smoothstep(0.3F, 0.6F, glm::dot(is_grassy_, weights) / grassiest_);
        return showing * glm::dot(density_, weights);
    }

private:
    glm::vec4 weights_at(std::size_t vertex) const {
        return glm::vec4(glm::make_vec4(weights_[vertex].data())) / 255.0F;
    }

    std::span<const LayerWeights> weights_;
    glm::vec4 density_;
    glm::vec4 is_grassy_;
    float grassiest_ = 1.0F / 255;  ///< The greatest share of grassy layers on a vertex that looks up.
};

}  // namespace

void dress_terrain(Terrain& terrain, const Heightfield* field, const MaterialSet& set, const DressOptions& options) {
    terrain.base_colour = set.base_colour;
    const glm::vec3 turf = mean_albedo(std::ranges::max_element(set.layers, {}, &MaterialLayer::grass)->layer);
    terrain.turf_colour = {turf.r, turf.g, turf.b};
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

void match_turf_to_tufts(Terrain& terrain) {
    const Grass& grass = terrain.grass;
    if (grass.instances.empty()) return;
    glm::dvec3 sum(0);
    for (const GrassInstance& instance : grass.instances) {
        for (int c = 0; c < 3; ++c) sum[c] += linear_of_byte(instance.colour[c]);
    }
    const glm::vec3 turf = glm::vec3(sum / static_cast<double>(grass.instances.size())) * mean_colour(grass.texture);
    terrain.turf_colour = {turf.r, turf.g, turf.b};
}

std::function<float(const glm::vec3&, const Ground::Point&)> grass_suitability(const Terrain& terrain,
                                                                               const Heightfield* field,
                                                                               const MaterialSet& set,
                                                                               std::uint64_t seed, bool shared_scale) {
    glm::vec4 density(0);
    for (int i = 0; i < static_cast<int>(set.layers.size()); ++i) density[i] = set.layers[i].grass;
    if (field == nullptr) return DrawnGrass(terrain, density);

    const auto rules = std::make_shared<const LayerRules>(set, Landform(terrain, field, seed, shared_scale));
    return [rules, density, field](const glm::vec3& at, const Ground::Point&) {
        const SurfacePoint point{{at.x, field->height_at(at.x, at.z), at.z}, field->normal_at(at.x, at.z).y};
        glm::vec4 covers;
        rules->find_covers({&point, 1}, {&covers, 1});
        return glm::dot(density, weights_of_covers(covers));
    };
}

}  // namespace terrabake
