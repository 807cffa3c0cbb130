// Matern's second hard-core process ("Spatial Variation", 1960) on a jittered grid, thinned by the rules.
//
// Each cell, one spacing wide, has one random point, which stands unless a nearer point than that outranks it. That
// depends on nothing but the cells round it, so rows are placed at once and in any order.
#include "scatter/placing.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <optional>
#include <span>

#include "core/geometry.h"
#include "core/ground.h"
#include "core/limits.h"
#include "core/random.h"
#include "core/units.h"
#include "material/rules.h"
#include "overlay/clearing.h"

namespace terrabake {
namespace {

constexpr double standing_share = 0.36;  // Of the cells, before the rules thin them.
constexpr double most_cells_per_instance = 16;
constexpr double clump_cells = 12;
constexpr std::size_t table_runs = 4096;

/// The points of one species, as they will be stored.
class PointGrid {
public:
    struct Point {
        glm::vec2 at;
        std::array<std::uint16_t, 2> steps;
        std::uint64_t key;  ///< Its rank, and the seed of all else about it.
    };

    PointGrid(const Bounds& roots, double least_distance, std::uint64_t seed)
        : spacing(least_distance),
          low_(roots.low[0], roots.low[2]),
          extent_(glm::max(glm::dvec2(roots.high[0], roots.high[2]) - low_, 1e-9)),
          seed_(seed) {
        cells = glm::max(glm::ceil(extent_ / spacing), 1.0);
        is_taken.resize(index(0, cells.y));
    }

    double spacing;
    glm::ivec2 cells{};
    std::vector<std::uint8_t> is_taken;

    std::size_t index(int column, int row) const { return static_cast<std::size_t>(row) * cells.x + column; }

    Point point(int column, int row) const {
        const std::uint64_t key = hash_of(seed_ + (static_cast<std::uint64_t>(row) << 32) + column);
        const glm::dvec2 within = glm::dvec2(key & 0xFFFF, key >> 16 & 0xFFFF) / 65536.0;
        const glm::ivec2 steps = (glm::dvec2(column, row) + within) * spacing / extent_ * 65535.0;
        return {low_ + extent_ * glm::dvec2(steps) / 65535.0,
                {static_cast<std::uint16_t>(steps.x), static_cast<std::uint16_t>(steps.y)},
                key};
    }

    /// The points of a row that no neighbour outranks, with their columns.
    std::vector<std::pair<int, Point>> standing_in(int row) const {
        std::vector<Point> near;  // Three rows, column by column, with a column to spare at each end.
        for (int column = -1; column <= cells.x; ++column) {
            for (int down = -1; down <= 1; ++down) near.push_back(point(column, row + down));
        }
        const auto least_square = static_cast<float>(spacing * spacing);
        std::vector<std::pair<int, Point>> standing;
        for (int column = 0; column < cells.x; ++column) {
            const std::span<const Point> nine(&near[3 * static_cast<std::size_t>(column)], 9);
            const Point& own = nine[4];
            const auto outranks = [&](const Point& other) {
                return other.key > own.key && glm::dot(other.at - own.at, other.at - own.at) < least_square;
            };
            const bool is_inside = own.at.x < low_.x + extent_.x && own.at.y < low_.y + extent_.y;
            if (is_inside && std::ranges::none_of(nine, outranks)) standing.emplace_back(column, own);
        }
        return standing;
    }

    bool has_instance_near(const glm::vec2& at, double distance) const {
        const glm::ivec2 first = glm::max((glm::dvec2(at) - distance - low_) / spacing, 0.0);
        // A point may have been rounded down into the cell before its own.
        const glm::ivec2 last =
            glm::min(glm::ivec2((glm::dvec2(at) + distance - low_ + extent_ / 65535.0) / spacing), cells - 1);
        for (int row = first.y; row <= last.y; ++row) {
            for (int column = first.x; column <= last.x; ++column) {
                if (is_taken[index(column, row)] != 0 && glm::distance(point(column, row).at, at) < distance)
                    return true;
            }
        }
        return false;
    }

    /// From 0 between clumps to 1 within them.
    float clump_at(const glm::vec2& at) const {
        const auto octave = [&](double width, int number) {
            // Turned, so that the clumps do not line up with the rim.
            const glm::dvec2 place =
                glm::dvec2(0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x) / (width * spacing) + 1e6;
            const glm::ivec2 cell = place;
            const glm::vec2 ease = glm::smoothstep(0.0, 1.0, place - glm::dvec2(cell));
            const auto corner = [&](int x, int y) { return random_unit(seed_ + number, cell.x + x, cell.y + y); };
            return glm::mix(glm::mix(corner(0, 0), corner(1, 0), ease.x), glm::mix(corner(0, 1), corner(1, 1), ease.x),
                            ease.y);
        };
        return glm::smoothstep(0.42F, 0.62F, 0.6F * octave(clump_cells, 1) + 0.4F * octave(0.4 * clump_cells, 2));
    }

private:
    glm::dvec2 low_;
    glm::dvec2 extent_;
    std::uint64_t seed_;
};

/// Where one species grows, from 0 to 1.
class SpeciesDensity {
public:
    SpeciesDensity(const SpeciesRules& species, const LayerRules& layers)
        : species_(species), layers_(layers), own_(species.rules, layers.measures()) {}

    std::vector<float> at(std::span<const SurfacePoint> points) const {
        std::vector<float> densities(points.size(), 1);
        if (std::ranges::min(species_.on_layers) < 1) layers_.blend(species_.on_layers, points, densities);
        if (species_.rules.empty()) return densities;
        std::vector<float> covers(points.size());
        own_.blend({0, 1}, points, covers);
        for (std::size_t i = 0; i < points.size(); ++i) densities[i] *= covers[i];
        return densities;
    }

private:
    const SpeciesRules& species_;
    const LayerRules& layers_;
    LayerRules own_;
};

/// Deals the instances into runs by lot, so that any leading part of the table is evenly spread.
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

class SpeciesPlacer {
public:
    SpeciesPlacer(const Terrain& terrain, const Heightfield* field, const MaterialSet& set, const DressOptions& options)
        : terrain_(terrain),
          field_(field),
          layers_(set, TerrainMeasures(terrain, field, options)),
          ground_(terrain.geometry),
          roots_(bounds_of(terrain.geometry)) {}

    /// It keeps clear of those that were placed before. Returns the spacing that it had to take.
    double place(const SpeciesRules& rules, std::uint64_t seed, Species& species) {
        const SpeciesDensity density(rules, layers_);
        const std::uint64_t limit = std::min(rules.limit, room_);
        if (limit == 0) return rules.spacing;
        PointGrid grid(roots_, std::max(rules.spacing, least_spacing(rules, density, static_cast<double>(limit))),
                       seed);
        const Clearing clearing(terrain_, rules.spacing / 2);
        std::vector<std::vector<GrassInstance>> rows(grid.cells.y);
        tbb::parallel_for(0, grid.cells.y,
                          [&](int row) { rows[row] = place_row(rules, density, clearing, grid, row); });

        species.roots = roots_;
        species.scale_range = {rules.scale.first, rules.scale.second};
        species.instances = spread_table(rows);
        if (species.instances.size() > limit) species.instances.resize(limit);
        room_ -= species.instances.size();
        return placed_.emplace_back(std::move(grid), rules.spacing).first.spacing;
    }

private:
    /// That keeps the instances within a limit, the work in step with it, and the cells wider than a root's steps.
    double least_spacing(const SpeciesRules& rules, const SpeciesDensity& density, double limit) const {
        const std::vector<float> samples = density.at(layers_.measures().land());
        const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) /
                            std::max<double>(static_cast<double>(samples.size()), 1);
        const double taken = standing_share * mean * (1 - terrain_.water.share) * (1 - 0.55 * rules.clumping);
        const double cells = std::min(limit / std::max(taken, 1 / most_cells_per_instance), 1e8);
        return std::max(std::sqrt(terrain_.size[0] * terrain_.size[2] / cells),
                        std::max(terrain_.size[0], terrain_.size[2]) / 16384);
    }

    std::vector<GrassInstance> place_row(const SpeciesRules& rules, const SpeciesDensity& density,
                                         const Clearing& clearing, PointGrid& grid, int row) const {
        const std::vector<std::pair<int, PointGrid::Point>> standing = grid.standing_in(row);
        std::vector<SurfacePoint> points;
        points.reserve(standing.size());
        for (const auto& [column, point] : standing) points.push_back(surface_at(point.at));
        const std::vector<float> densities = density.at(points);

        const TerrainMeasures& measures = layers_.measures();
        std::vector<GrassInstance> instances;
        for (std::size_t i = 0; i < standing.size(); ++i) {
            const PointGrid::Point& point = standing[i].second;
            const float lot = random_unit(point.key);
            if (lot >= densities[i]) continue;
            if (rules.clumping > 0 && lot >= densities[i] * glm::mix(1.0F, grid.clump_at(point.at), rules.clumping))
                continue;
            if (measures.shore().at(measures.uv_of(points[i].position)) < least_shore_distance) continue;
            if (clearing.covers(point.at.x, point.at.y)) continue;
            const auto is_in_the_way = [&](const auto& other) {
                return other.first.has_instance_near(point.at, (other.second + rules.spacing) / 4);
            };
            if (std::ranges::any_of(placed_, is_in_the_way)) continue;
            const std::optional<Ground::Point> ground = ground_.at(point.at.x, point.at.y);
            if (!ground) continue;
            grid.is_taken[grid.index(standing[i].first, row)] = 1;
            instances.push_back(instance_at(rules, point, *ground));
        }
        return instances;
    }

    SurfacePoint surface_at(const glm::vec2& at) const {
        if (field_ != nullptr) return surface_point(*field_, at.x, at.y);
        const Ground::Point ground = ground_.at(at.x, at.y).value_or(Ground::Point{});
        return {{at.x, ground.height, at.y}, ground.face_normal.y};
    }

    GrassInstance instance_at(const SpeciesRules& rules, const PointGrid::Point& point,
                              const Ground::Point& ground) const {
        const double rise = (ground.height - roots_.low[1]) / std::max<double>(roots_.high[1] - roots_.low[1], 1e-30);
        const glm::vec3 up = glm::normalize(glm::mix(
            glm::vec3(0, 1, 0), {ground.normal.x, std::max(ground.normal.y, 0.01F), ground.normal.z}, rules.lean));
        const std::uint64_t traits = hash_of(point.key + 1);
        GrassInstance instance{
            .position = {point.steps[0], static_cast<std::uint16_t>(std::clamp(rise, 0.0, 1.0) * 65535),
                         point.steps[1]},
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

    const Terrain& terrain_;
    const Heightfield* field_;
    LayerRules layers_;
    Ground ground_;
    Bounds roots_;
    std::vector<std::pair<PointGrid, double>> placed_;  ///< With the spacing that each asked for.
    std::uint64_t room_ = limits::grass_instances;
};

}  // namespace

std::vector<Species> place_species(const Terrain& terrain, const Heightfield* field, const MaterialSet& set,
                                   const DressOptions& options, Remarks& remarks) {
    std::vector<Species> all(set.species.size());
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i].name = set.species[i].name;
        if (terrain.look == Look::life || !set.species[i].is_life_only) order.push_back(i);
    }
    if (order.empty()) return all;
    // The large need the most room, so they choose first.
    std::ranges::stable_sort(order, std::ranges::greater(), [&](std::size_t i) { return set.species[i].spacing; });

    SpeciesPlacer placer(terrain, field, set, options);
    std::string thinned;
    for (const std::size_t i : order) {
        const SpeciesRules& rules = set.species[i];
        const double spacing = placer.place(rules, hash_of(options.seed, i), all[i]);
        if (all[i].instances.empty() && !set.files.empty()) {
            remarks.warnings.push_back(fmt::format(
                "the species \"{}\" finds no room on the terrain; widen its rules, or narrow its spacing of {}",
                rules.name, format_length(rules.spacing)));
        } else if (!all[i].instances.empty() && spacing > 1.05 * rules.spacing) {
            thinned += fmt::format("{}{} {} apart", thinned.empty() ? "" : ", ", rules.name, format_length(spacing));
        }
    }
    if (!thinned.empty()) {
        remarks.inferences.push_back(
            {"scatter", "thinned", "to keep within the set's limits, it has " + thinned, "--materials"});
    }
    return all;
}

}  // namespace terrabake
