#include "scatter/habits.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

#include "core/colour.h"
#include "core/random.h"
#include "core/units.h"
#include "tbk/encode/pictures.h"

namespace terrabake {
namespace {

constexpr double standing_share = 0.36;  // Of the cells, before the rules thin them.
constexpr double most_cells_per_instance = 16;
constexpr double clump_cells = 12;
constexpr std::size_t table_runs = 4096;

}  // namespace

std::vector<float> SpeciesDensity::at(std::span<const SurfacePoint> points) const {
    std::vector<float> densities(points.size(), 1);
    if (std::ranges::min(species_.on_layers) < 1) layers_.blend(species_.on_layers, points, densities);
    if (species_.rules.empty()) return densities;
    std::vector<float> covers(points.size());
    own_.blend({0, 1}, points, covers);
    for (std::size_t i = 0; i < points.size(); ++i) densities[i] *= covers[i];
    return densities;
}

double SpeciesDensity::mean() const {
    const std::vector<float> samples = at(layers_.measures().land());
    return std::accumulate(samples.begin(), samples.end(), 0.0) /
           std::max<double>(static_cast<double>(samples.size()), 1);
}

double SpeciesDensity::cells_for(double limit, float water_share) const {
    const double taken = standing_share * mean() * (1 - water_share) * (1 - 0.55 * species_.clumping);
    return std::min(limit / std::max(taken, 1 / most_cells_per_instance), 1e8);
}

SpeciesCover SpeciesDensity::cover(const glm::ivec2& sides, const OpenGround& open_ground, std::uint64_t seed) const {
    Image map{sides.x, sides.y, std::vector<Rgba8>(static_cast<std::size_t>(sides.x) * sides.y)};
    tbb::parallel_for(0, sides.y, [&](int y) {
        std::vector<SurfacePoint> points;
        std::vector<int> columns;
        for (int x = 0; x < sides.x; ++x) {
            const std::optional<SurfacePoint> point = open_ground((glm::dvec2(x, y) + 0.5) / glm::dvec2(sides));
            if (!point) continue;
            points.push_back(*point);
            columns.push_back(x);
        }
        const std::vector<float> densities = at(points);
        for (std::size_t i = 0; i < columns.size(); ++i) map.at(columns[i], y)[0] = to_byte(densities[i]);
    });
    if (std::ranges::all_of(map.pixels, [](const Rgba8& texel) { return texel[0] == 0; })) return {};
    const auto per_square_metre = static_cast<float>(standing_share / (species_.spacing * species_.spacing));
    return {{coarse_texture(std::move(map)), per_square_metre, species_.colours, {0, 360}, seed},
            species_.lean,
            species_.clumping};
}

std::vector<std::size_t> placing_order(const MaterialSet& set, Look look) {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < set.species.size(); ++i) {
        if (look == Look::life || !set.species[i].is_life_only) order.push_back(i);
    }
    std::ranges::stable_sort(order, std::ranges::greater(), [&](std::size_t i) { return set.species[i].spacing; });
    return order;
}

float clump_share(std::uint64_t seed, double spacing, const glm::vec2& at) {
    const auto octave = [&](double width, int number) {
        // Turned, so that the clumps do not line up with the rim.
        const glm::dvec2 place = glm::dvec2(0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x) / (width * spacing) + 1e6;
        const glm::ivec2 cell = place;
        const glm::vec2 ease = glm::smoothstep(0.0, 1.0, place - glm::dvec2(cell));
        const auto corner = [&](int x, int y) { return random_unit(seed + number, cell.x + x, cell.y + y); };
        return glm::mix(glm::mix(corner(0, 0), corner(1, 0), ease.x), glm::mix(corner(0, 1), corner(1, 1), ease.x),
                        ease.y);
    };
    return glm::smoothstep(0.42F, 0.62F, 0.6F * octave(clump_cells, 1) + 0.4F * octave(0.4 * clump_cells, 2));
}

std::uint16_t root_height(const Bounds& roots, double height) {
    const double rise = (height - roots.low[1]) / std::max<double>(roots.high[1] - roots.low[1], 1e-30);
    return static_cast<std::uint16_t>(std::clamp(rise, 0.0, 1.0) * 65535);
}

GrassInstance plant_instance(const SpeciesRules& rules, const Bounds& roots, const std::array<std::uint16_t, 2>& steps,
                             std::uint64_t key, const Ground::Point& ground) {
    const glm::vec3 up = glm::normalize(
        glm::mix(glm::vec3(0, 1, 0), {ground.normal.x, std::max(ground.normal.y, 0.01F), ground.normal.z}, rules.lean));
    const std::uint64_t traits = hash_of(key + 1);
    GrassInstance instance{.position = {steps[0], root_height(roots, ground.height), steps[1]},
                           .yaw = static_cast<std::uint16_t>(traits),
                           .up = {static_cast<std::int16_t>(up.x * 32767), static_cast<std::int16_t>(up.z * 32767)},
                           .scale = static_cast<std::uint8_t>(traits >> 16)};
    const auto shade = static_cast<int>(traits >> 24 & 15);
    for (std::size_t c = 0; c < 3; ++c) {
        instance.colour[c] =
            static_cast<std::uint8_t>((rules.colours[0][c] * (15 - shade) + rules.colours[1][c] * shade + 7) / 15);
    }
    return instance;
}

std::vector<GrassInstance> spread_table(const std::vector<std::vector<GrassInstance>>& rows) {
    const auto run_of = [](const GrassInstance& one) {
        return hash_of(one.position[0] * 65536ULL + one.position[2]) % table_runs;
    };
    std::vector<std::size_t> starts(table_runs + 1);
    for (const auto& row : rows) {
        for (const GrassInstance& instance : row) ++starts[run_of(instance) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<GrassInstance> table(starts.back());
    for (const auto& row : rows) {
        for (const GrassInstance& instance : row) table[starts[run_of(instance)]++] = instance;
    }
    return table;
}

void ThinnedSpecies::add(const SpeciesRules& rules, double spacing) {
    if (spacing > 1.05 * rules.spacing)
        list_ += fmt::format("{}{} {} apart", list_.empty() ? "" : ", ", rules.name, format_length(spacing));
}

void ThinnedSpecies::report(Remarks& remarks) const {
    if (list_.empty()) return;
    remarks.inferences.push_back(
        {"scatter", "thinned", "to keep within the set's limits, it has " + list_, "--materials"});
}

}  // namespace terrabake
