#include "material/layers.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "core/colour.h"
#include "core/placement.h"
#include "core/shading_constants.h"
#include "core/weights.h"
#include "material/patterns.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

std::vector<LayerWeights> vertex_weights(const Terrain& terrain, const LayerRules& rules, bool upper) {
    const Geometry& geometry = terrain.geometry;
    const glm::vec3 origin(terrain.tile.centre[0], 0, terrain.tile.centre[1]);
    std::vector<LayerWeights> weights(geometry.vertices.size());
    constexpr std::size_t batch = 1024;
    tbb::parallel_for(std::size_t{0}, weights.size(), batch, [&](std::size_t first) {
        std::vector<SurfacePoint> points(std::min(batch, weights.size() - first));
        std::vector<glm::vec4> covers(points.size());
        for (std::size_t i = 0; i < points.size(); ++i) {
            points[i] = surface_point(geometry, first + i);
            points[i].position += origin;
        }
        upper ? rules.find_upper_covers(points, covers) : rules.find_covers(points, covers);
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

constexpr double own_life_tile = 3;  // Metres, for a texture that was given no length.

/// Means over the land, for each of the first four layers.
struct LayerShares {
    glm::vec4 weight{0};
    glm::vec4 dryness{0};  ///< Where the layer shows.
};

LayerShares shares_of(const LayerRules& rules) {
    const TerrainMeasures& measures = rules.measures();
    // They are in order of height, so every third stands well for them all.
    std::vector<SurfacePoint> land;
    for (std::size_t i = 0; i < measures.land().size(); i += 3) land.push_back(measures.land()[i]);
    if (land.empty()) return {.weight = {1, 0, 0, 0}};
    std::vector<glm::vec4> covers(land.size());
    rules.find_covers(land, covers);
    LayerShares shares;
    for (std::size_t i = 0; i < land.size(); ++i) {
        // The small part gives a layer that hardly shows the dryness of the whole land.
        const glm::vec4 weights = weights_of_covers(covers[i]) + 1e-4F;
        const glm::vec3& at = land[i].position;
        shares.weight += weights;
        shares.dryness += weights * measures.geography().at(measures.uv_of(at), at.y).dryness;
    }
    return {shares.weight / static_cast<float>(land.size()), shares.dryness / shares.weight};
}

/// A built-in set gives the tufts that were asked for even to land that is all rock and ice.
LayerValues densities_by_shares(const MaterialSet& set, const LayerShares& shares) {
    LayerValues density{};
    std::ranges::transform(set.layers, density.begin(), &MaterialLayer::grass);
    if (set.files.empty() && glm::dot(glm::make_vec4(density.data()), shares.weight) < 0.002F) {
        std::ranges::copy_n(glm::value_ptr(shares.weight), 4, density.begin());
    }
    return density;
}

double tile_size_of(const MaterialLayer& material, const Terrain& terrain) {
    const bool is_share = material.tile.unit == Level::Unit::share;
    if (terrain.look == Look::life && material.layer.kind != LayerKind::rain) {
        if (!is_share) return material.tile.value;
        return material.pattern ? life_tile_of(*material.pattern) : own_life_tile;
    }
    const double tile = material.tile.value * (is_share ? std::max(terrain.size[0], terrain.size[2]) : 1);
    if (!material.true_tile || !terrain.place) return tile;
    // Much larger than `tile` a texture would blur, and much smaller it would not show.
    return std::clamp(*material.true_tile / terrain.place->scale, tile / 3, tile * 3);
}

Layer fitted_layer(const MaterialLayer& material, const Terrain& terrain, float dryness) {
    Layer layer = material.layer;
    layer.tile_size = static_cast<float>(tile_size_of(material, terrain));
    if (terrain.look == Look::life) {
        layer.tint = material.life_tint.value_or(layer.tint);
        if (material.pattern) apply_pattern(layer, make_pattern(*material.pattern, Look::life), material.bump);
    }
    for (std::size_t c = 0; c < 3 && material.dry_tint; ++c) {
        layer.tint[c] = glm::mix(layer.tint[c], (*material.dry_tint)[c], glm::smoothstep(0.1F, 0.75F, dryness));
    }
    return layer;
}

bool uses_measure(const MaterialSet& set, Measure first, Measure last) {
    return std::ranges::any_of(set.layers, [&](const MaterialLayer& layer) {
        return std::ranges::any_of(layer.rules, [&](const Rule& rule) {
            return std::ranges::any_of(
                rule.bounds, [&](const Bound& bound) { return bound.measure >= first && bound.measure <= last; });
        });
    });
}

}  // namespace

bool varies_by_place(const MaterialSet& set) {
    return set.layers.size() > 1 || set.layers.front().dry_tint;
}

void fit_layers(Terrain& terrain, const MaterialSet& set, const LayerRules& rules) {
    const LayerShares shares = shares_of(rules);
    const LayerValues grassiness = densities_by_shares(set, shares);

    terrain.base_colour = set.base_colour;
    terrain.layers.resize(std::min(set.layers.size(), max_layers));
    terrain.upper_layers.resize(set.layers.size() - terrain.layers.size());
    tbb::parallel_for(0, rules.layer_count(), [&](int i) {
        const float dryness = i < 4 ? shares.dryness[i] : glm::dot(shares.weight, shares.dryness);
        layer_at(terrain, i) = fitted_layer(set.layers[i], terrain, dryness);
    });
    const glm::vec3 turf = mean_albedo(layer_at(terrain, std::ranges::max_element(grassiness) - grassiness.begin()));
    terrain.turf_colour = {turf.r, turf.g, turf.b};
}

LayerValues grass_densities(const MaterialSet& set, const LayerRules& rules) {
    return densities_by_shares(set, shares_of(rules));
}

float grass_on_field(const LayerRules& rules, const LayerValues& densities, const Heightfield& field,
                     const glm::vec3& at) {
    if (!rules.measures().is_ashore(at)) return 0;
    const SurfacePoint point = surface_point(field, at.x, at.z);
    float suitability = 0;
    rules.blend(densities, {&point, 1}, {&suitability, 1});
    return suitability;
}

void weigh_vertices(Terrain& terrain, const LayerRules& rules) {
    terrain.vertex_weights = vertex_weights(terrain, rules, false);
    if (!terrain.upper_layers.empty()) terrain.upper_vertex_weights = vertex_weights(terrain, rules, true);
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

void remark_on_rules(const Terrain& terrain, const MaterialSet& set, const LayerRules& rules,
                     const DressOptions& options, Remarks& remarks) {
    const bool lacks_elevations = !terrain.place && !options.elevations &&
                                  (uses_measure(set, Measure::elevation, Measure::elevation) ||
                                   uses_measure(set, Measure::treeline, Measure::dryness));
    const bool lacks_climate =
        !(terrain.place && is_on_earth(*terrain.place)) && uses_measure(set, Measure::latitude, Measure::dryness);
    if (lacks_elevations || lacks_climate) {
        remarks.inferences.push_back({"climate", "alps",
                                      fmt::format("it has no place on Earth, so the materials take it for the Alps{}",
                                                  lacks_elevations ? ", from 600 to 3800 m" : ""),
                                      "--materials"});
    }
    // A built-in set is made for all kinds of land, and low hills are meant to have no snow.
    for (int layer = 0; layer < static_cast<int>(set.layers.size()) && !set.files.empty(); ++layer) {
        if (rules.has_held(layer)) continue;
        remarks.warnings.push_back(fmt::format(
            "the layer \"{}\" shows nowhere, since its rules hold at no point of the terrain; {}",
            set.layers[layer].layer.name,
            rules.has_mask(layer) ? "paint its mask white where it should lie, or widen its levels"
                                  : "widen its levels (a height is the model's, and an elevation the real ground's)"));
    }
}

}  // namespace terrabake
