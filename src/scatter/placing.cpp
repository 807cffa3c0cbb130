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
#include <optional>
#include <span>

#include "core/geometry.h"
#include "core/ground.h"
#include "core/limits.h"
#include "core/random.h"
#include "core/units.h"
#include "material/rules.h"
#include "overlay/clearing.h"
#include "scatter/habits.h"

namespace terrabake {
namespace {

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

    float clump_at(const glm::vec2& at) const { return clump_share(seed_, spacing, at); }

private:
    glm::dvec2 low_;
    glm::dvec2 extent_;
    std::uint64_t seed_;
};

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
        PointGrid grid(roots_, std::max(rules.spacing, least_spacing(density, static_cast<double>(limit))), seed);
        const Clearing clearing(terrain_, rules.spacing / 2);
        std::vector<std::vector<GrassInstance>> rows(grid.cells.y);
        tbb::parallel_for(0, grid.cells.y,
                          [&](int row) { rows[row] = place_row(rules, density, clearing, grid, row); });

        species.roots = roots_;
        species.scale_range = {rules.scale.first, rules.scale.second};
        species.instances = spread_table(rows);
        if (species.instances.size() > limit) species.instances.resize(limit);
        room_ -= species.instances.size();
        if (needs_cover(rules, terrain_.look, grid.spacing)) species.cover = cover_of(density, clearing, seed);
        return placed_.emplace_back(std::move(grid), rules.spacing).first.spacing;
    }

private:
    /// That keeps the instances within a limit, the work in step with it, and the cells wider than a root's steps.
    double least_spacing(const SpeciesDensity& density, double limit) const {
        const double cells = density.cells_for(limit, terrain_.water.share);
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
            if (!measures.is_ashore(points[i].position)) continue;
            if (clearing.covers(point.at.x, point.at.y)) continue;
            const auto is_in_the_way = [&](const auto& other) {
                return other.first.has_instance_near(point.at, (other.second + rules.spacing) / 4);
            };
            if (std::ranges::any_of(placed_, is_in_the_way)) continue;
            const std::optional<Ground::Point> ground = ground_.at(point.at.x, point.at.y);
            if (!ground) continue;
            grid.is_taken[grid.index(standing[i].first, row)] = 1;
            instances.push_back(plant_instance(rules, roots_, point.steps, point.key, *ground));
        }
        return instances;
    }

    SpeciesCover cover_of(const SpeciesDensity& density, const Clearing& clearing, std::uint64_t seed) const {
        constexpr double longest_side = 512;
        const glm::dvec2 size(terrain_.size[0], terrain_.size[2]);
        const glm::ivec2 sides = 4.0 * glm::max(glm::ceil(size / std::max(size.x, size.y) * longest_side / 4.0), 1.0);
        const auto open_ground = [&](const glm::dvec2& uv) -> std::optional<SurfacePoint> {
            const glm::dvec2 at = (uv - 0.5) * size;
            if (layers_.measures().shore().at(uv) < least_cover_shore_distance || clearing.covers(at.x, at.y))
                return std::nullopt;
            return surface_at(at);
        };
        return density.cover(sides, open_ground, seed);
    }

    SurfacePoint surface_at(const glm::vec2& at) const {
        if (field_ != nullptr) return surface_point(*field_, at.x, at.y);
        const Ground::Point ground = ground_.at(at.x, at.y).value_or(Ground::Point{});
        return {{at.x, ground.height, at.y}, ground.face_normal.y};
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
    for (std::size_t i = 0; i < all.size(); ++i) all[i].name = set.species[i].name;
    const std::vector<std::size_t> order = placing_order(set, terrain.look);
    if (order.empty()) return all;

    SpeciesPlacer placer(terrain, field, set, options);
    ThinnedSpecies thinned;
    for (const std::size_t i : order) {
        const SpeciesRules& rules = set.species[i];
        const double spacing = placer.place(rules, hash_of(options.seed, i), all[i]);
        if (all[i].cover != SpeciesCover{}) continue;
        if (all[i].instances.empty() && !set.files.empty()) {
            remarks.warnings.push_back(fmt::format(
                "the species \"{}\" finds no room on the terrain; widen its rules, or narrow its spacing of {}",
                rules.name, format_length(rules.spacing)));
        } else if (!all[i].instances.empty()) {
            thinned.add(rules, spacing);
        }
    }
    thinned.report(remarks);
    return all;
}

}  // namespace terrabake
