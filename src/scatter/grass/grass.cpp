#include "scatter/grass/grass.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <iterator>

#include "core/colour.h"
#include "core/geometry.h"
#include "core/limits.h"
#include "core/random.h"
#include "core/units.h"
#include "scatter/grass/meadow.h"
#include "scatter/grass/scatter.h"
#include "scatter/grass/tuft.h"
#include "tbk/encode/pictures.h"
#include "tbk/picture/block_codec.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// At this share of the terrain's longest side, the default number of tufts nearly touch on a typical meadow.
constexpr double default_height_share = 0.005;

// On the model of a wide landscape a tuft stands for a tree, unless that would be too small to see.
constexpr double tree_height = 25;
constexpr double least_height_share = 0.0012;

constexpr double life_tuft_height = 0.4;
constexpr double tufts_per_square_height = 4.5;  // At which they close into a meadow.

constexpr std::size_t hololens_triangle_budget = 100'000;
constexpr double widest_table_top = 20;

Habitat habitat_of(const Terrain& terrain, const GrassSuitability& suitability, const GrassOptions& options,
                   const GrassAssets& assets) {
    Habitat habitat{terrain.geometry, suitability, std::nullopt, options.max_slope};
    if (assets.mask) habitat.mask.emplace(*assets.mask, bounds_of(terrain.geometry));
    if (terrain.mesh_kind != MeshKind::keep) {
        // Tufts that hang over the rim would fray the model's outline.
        const glm::dvec2 size(terrain.size[0], terrain.size[2]);
        habitat.inland = size / 2.0 - std::min(tuft_height_for(terrain, options), 0.01 * std::min(size.x, size.y));
    }
    return habitat;
}

// Draws from the stored steps that lie inside the range, so that rounding cannot take a yaw out of it.
std::uint16_t yaw_within(const std::pair<double, double>& degrees, float share) {
    constexpr double steps_per_degree = 65536.0 / 360;
    const double low = std::fmod(std::min(degrees.first, degrees.second), 360) * steps_per_degree;
    const double span = std::min(std::abs(degrees.second - degrees.first), 360.0) * steps_per_degree;
    const double first = std::ceil(low);
    const double choices = std::floor(low + span) - first + 1;
    const double step = choices >= 1 ? first + std::floor(share * choices) : std::round(low + span / 2);
    return static_cast<std::uint16_t>(static_cast<std::int32_t>(step));
}

/// The default colours are a toy's. At life size the built-in tuft takes those of the ground that it grows from.
std::pair<Rgb8, Rgb8> colours_for(const Terrain& terrain, const Grass& tuft, const GrassOptions& options,
                                  const GrassAssets& assets) {
    if (terrain.look != Look::life || assets.texture || options.colours != GrassOptions{}.colours)
        return options.colours;
    const Rgba8 blades = decompress_level(tuft.texture, tuft.texture.levels.size() - 1).at(0, 0);
    const auto shade = [&](const glm::vec3& gain) {
        Rgb8 colour;
        for (int c = 0; c < 3; ++c)
            colour[c] = srgb_byte(
                std::min(gain[c] * terrain.turf_colour[c] / std::max(linear_of_byte(blades[c]), 0.01F), 1.0F));
        return colour;
    };
    return {shade({1.15F, 1.08F, 1}), shade({0.55F, 0.74F, 0.55F})};
}

void vary_instances(std::vector<GrassInstance>& instances, const GrassOptions& options,
                    const std::pair<Rgb8, Rgb8>& colours) {
    enum Trait { yaw, scale, colour };
    const auto& [from, to] = colours;
    for (std::size_t i = 0; i < instances.size(); ++i) {
        GrassInstance& instance = instances[i];
        instance.yaw = yaw_within(options.yaw, random_unit(options.seed, i, yaw));
        instance.scale = static_cast<std::uint8_t>(hash_of(options.seed, i, scale));
        const float shade = random_unit(options.seed, i, colour);
        for (std::size_t channel = 0; channel < 3; ++channel) {
            instance.colour[channel] =
                static_cast<std::uint8_t>(std::lround(std::lerp(from[channel], to[channel], shade)));
        }
    }
}

std::string why_no_room(const Habitat& habitat, const Meadow& meadow) {
    if (!meadow.plots.empty()) {
        return "the ground where it may grow is too small to hold more; ask for less with --grass, or give it more "
               "ground with --grass-max-slope or --grass-mask";
    }
    if (meadow.reached == Meadow::Reached::paint) {
        return fmt::format(
            "the materials put no grass layer on any {}ground of up to {:g} degrees; choose other "
            "--materials, give a layer of your own set grass = 1, or pass --grass off",
            habitat.mask ? "painted " : "", habitat.max_slope);
    }
    if (meadow.reached == Meadow::Reached::gentle_face && habitat.mask) {
        return fmt::format(
            "the --grass-mask is black over all ground of up to {:g} degrees; paint it white where "
            "grass should grow, or raise --grass-max-slope",
            habitat.max_slope);
    }
    return fmt::format("all the ground is steeper than {:g} degrees; raise --grass-max-slope, or pass --grass off",
                       habitat.max_slope);
}

// A cap alone makes a bake fail where a grid or a bound needs more triangles.
const char* how_to_shed_triangles(MeshKind kind) {
    if (kind == MeshKind::grid) return "use --mesh adaptive, or lower --resolution";
    return kind == MeshKind::keep ? "lower --max-triangles" : "raise any --max-error, or lower --max-triangles";
}

void warn_past_budget(const Terrain& terrain, const Grass& grass, Remarks& remarks) {
    const std::size_t ground = triangle_count(terrain.geometry);
    const std::size_t blades = grass.instances.size() * (grass.indices.size() / 3);
    const std::size_t water = terrain.water.indices.size() / 3;
    const std::size_t markings = terrain.markings.indices.size() / 3;
    if (ground + blades + water + markings <= hololens_triangle_budget) return;
    std::string others;
    for (const auto& [triangles, owner] : {std::pair(blades, "grass's"), {water, "water's"}, {markings, "markings'"}}) {
        if (triangles > 0) others += fmt::format(" and the {} {}", owner, format_count(triangles));
    }
    remarks.warnings.push_back(
        fmt::format("the terrain's {} triangles{} are past HoloLens's budget of {}; for a headset, {}{}",
                    format_count(ground), others, format_count(hololens_triangle_budget),
                    how_to_shed_triangles(terrain.mesh_kind), blades > 0 ? " or --grass" : ""));
}

Grass plant_meadow(const Terrain& terrain, const GrassSuitability& suitability, const GrassOptions& options,
                   const GrassAssets& assets, Remarks& remarks) {
    if (terrain.water.share == 1) {
        remarks.inferences.push_back({"grass", "0", "it is all water, so no grass grows", "--water"});
        return {};
    }
    const Habitat habitat = habitat_of(terrain, suitability, options, assets);
    Meadow meadow;
    std::vector<GrassInstance> instances;
    Grass grass;
    Remarks tuft_remarks;
    tbb::parallel_invoke(
        [&] { grass = make_tuft(assets, tuft_height_for(terrain, options), tuft_remarks, terrain.look); },
        [&] {
            meadow = survey_meadow(habitat, options.count);
            instances = scatter_roots(habitat, meadow, options.count, options.seed);
        });
    if (instances.size() < options.count) {
        remarks.warnings.push_back(fmt::format("there is room for {} of the {} grass instances: {}",
                                               instances.empty() ? "none" : format_count(instances.size()),
                                               format_count(options.count), why_no_room(habitat, meadow)));
    }
    if (instances.empty()) return {};

    std::ranges::move(tuft_remarks.warnings, std::back_inserter(remarks.warnings));
    vary_instances(instances, options, colours_for(terrain, grass, options, assets));
    const auto [least_scale, greatest_scale] = std::minmax(options.scale.first, options.scale.second);
    grass.scale_range = {static_cast<float>(least_scale), static_cast<float>(greatest_scale)};
    grass.roots = meadow.bounds;
    grass.instances = std::move(instances);
    return grass;
}

}  // namespace

double tuft_height_for(const Terrain& terrain, const GrassOptions& options) {
    if (options.height) return *options.height;
    if (terrain.look == Look::life) return life_tuft_height;
    const double side = std::max(terrain.size[0], terrain.size[2]);
    if (!terrain.place) return default_height_share * side;
    return std::clamp(tree_height / terrain.place->scale, least_height_share * side, default_height_share * side);
}

Grass grow_grass(const Terrain& terrain, const GrassSuitability& suitability, const GrassOptions& options,
                 const GrassAssets& assets, Remarks& remarks) {
    if (options.count > limits::grass_instances) {
        throw Error(fmt::format("{} grass instances are past the limit of {}; lower --grass",
                                format_count(options.count), format_count(limits::grass_instances)),
                    Error::Kind::usage);
    }
    Grass grass = options.count > 0 ? plant_meadow(terrain, suitability, options, assets, remarks) : Grass{};
    const bool is_table_top =
        terrain.look == Look::model && std::max(terrain.size[0], terrain.size[2]) < widest_table_top;
    if (is_table_top) warn_past_budget(terrain, grass, remarks);
    return grass;
}

GrassCover make_grass_cover(const Terrain& terrain, const GrassSuitability& suitability, const GrassOptions& options,
                            const GrassAssets& assets) {
    if (terrain.look != Look::life || terrain.grass.instances.empty()) return {};
    const Habitat habitat = habitat_of(terrain, suitability, options, assets);
    const Ground ground(terrain.geometry);
    const double height = tuft_height_for(terrain, options);
    const glm::dvec2 size(terrain.size[0], terrain.size[2]);
    const double texel = std::max(height, std::max(size.x, size.y) / 1024);
    const glm::ivec2 sides = 4 * glm::clamp(glm::ivec2(glm::ceil(size / texel / 4.0)), 1, 256);

    Image density{sides.x, sides.y, std::vector<Rgba8>(static_cast<std::size_t>(sides.x) * sides.y)};
    const double least_up = habitat.least_up();
    tbb::parallel_for(0, sides.y, [&](int y) {
        for (int x = 0; x < sides.x; ++x) {
            const glm::dvec2 at = ((glm::dvec2(x, y) + 0.5) / glm::dvec2(sides) - 0.5) * size;
            const std::optional<Ground::Point> point = ground.at(at.x, at.y);
            if (!point || std::min(point->normal.y, point->face_normal.y) < least_up) continue;
            density.at(x, y)[0] = to_byte(habitat.density({at.x, point->height, at.y}, *point));
        }
    });
    const auto [from, to] = colours_for(terrain, terrain.grass, options, assets);
    const auto [least_yaw, greatest_yaw] = std::minmax(options.yaw.first, options.yaw.second);
    const double first_yaw = std::fmod(least_yaw, 360);
    return {coarse_texture(std::move(density)),
            static_cast<float>(std::min(tufts_per_square_height / (height * height), 400.0)),
            {from, to},
            {static_cast<float>(first_yaw), static_cast<float>(first_yaw + std::min(greatest_yaw - least_yaw, 360.0))},
            options.seed};
}

}  // namespace terrabake
