#include "material/dress.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <memory>
#include <span>

#include "material/layers.h"
#include "material/maps.h"
#include "material/rules.h"

namespace terrabake {
namespace {

/// Grass by the vertex weights, since a rule can change many times inside one large face, and the picture does not.
class DrawnGrass {
public:
    DrawnGrass(const Terrain& terrain, const LayerValues& density)
        : weights_(terrain.vertex_weights),
          upper_weights_(terrain.upper_vertex_weights),
          density_(glm::make_vec4(density.data())),
          upper_density_(glm::make_vec4(&density[4])),
          is_grassy_(glm::sign(density_)) {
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
        glm::vec4 upper(0);
        for (int corner = 0; corner < 3 && !upper_weights_.empty(); ++corner) {
            upper +=
                ground.shares[corner] / 255 * glm::vec4(glm::make_vec4(upper_weights_[ground.face[corner]].data()));
        }
        return showing * glm::dot(density_, weights) * (1 - glm::dot(upper, glm::vec4(1))) +
               glm::dot(upper_density_, upper);
    }

private:
    glm::vec4 weights_at(std::size_t vertex) const {
        return glm::vec4(glm::make_vec4(weights_[vertex].data())) / 255.0F;
    }

    std::span<const LayerWeights> weights_;
    std::span<const LayerWeights> upper_weights_;
    glm::vec4 density_;
    glm::vec4 upper_density_;
    glm::vec4 is_grassy_;
    float grassiest_ = 1.0F / 255;  ///< The greatest share of grassy layers on a vertex that looks up.
};

/// About one texel of the maps, as shares of the terrain's sides.
glm::vec2 texel_size(const Heightfield& field, const DressOptions& options) {
    const int samples = std::max(field.columns, field.rows);
    const double shrinking = static_cast<double>(samples) / options.map_size.value_or(std::min(samples, 1024));
    return shrinking / glm::dvec2(field.columns, field.rows);
}

}  // namespace

std::function<void(Remarks*)> begin_dressing(Terrain& terrain, const Heightfield* field, const MaterialSet& set,
                                             const DressOptions& options) {
    const bool with_maps = options.maps && field != nullptr;
    const auto rules =
        std::make_shared<const LayerRules>(set, TerrainMeasures(terrain, field, options, varies_by_place(set)),
                                           with_maps ? texel_size(*field, options) : glm::vec2(0));
    fit_layers(terrain, set, *rules);
    terrain.maps = with_maps ? bake_maps(*field, *rules, options.map_size, options.draws_maps) : Maps{};
    terrain.vertex_weights = terrain.upper_vertex_weights = {};
    return [&terrain, &set, options, rules, with_maps](Remarks* remarks) {
        if (!with_maps) weigh_vertices(terrain, *rules);
        if (remarks != nullptr) remark_on_rules(terrain, set, *rules, options, *remarks);
    };
}

std::optional<double> sea_level_of(const MaterialSet& set, const Terrain& terrain, const Heightfield* field,
                                   const DressOptions& options) {
    if (set.sea_level.empty() || terrain.size[1] <= 1e-7 * std::max(terrain.size[0], terrain.size[2]))
        return std::nullopt;
    const TerrainMeasures measures(terrain, field, options);
    return measures.level_floor().value_or(measures.resolve(Measure::height, set.sea_level));
}

std::function<float(const glm::vec3&, const Ground::Point&)> grass_suitability(
    const Terrain& terrain, const Heightfield* field, const MaterialSet& set, std::uint64_t seed, bool shared_scale,
    const std::optional<Placement>& elevations) {
    const DressOptions options{.seed = seed, .shared_scale = shared_scale, .elevations = elevations};
    const auto rules =
        std::make_shared<const LayerRules>(set, TerrainMeasures(terrain, field, options, varies_by_place(set)));
    const LayerValues density = grass_densities(set, *rules);
    const std::optional<DrawnGrass> drawn =
        field == nullptr ? std::optional(DrawnGrass(terrain, density)) : std::nullopt;
    return [rules, density, field, drawn](const glm::vec3& at, const Ground::Point& ground) {
        if (!drawn) return grass_on_field(*rules, density, *field, at);
        return rules->measures().is_ashore(at) ? (*drawn)(at, ground) : 0;
    };
}

}  // namespace terrabake
