// Matern's second hard-core process, as in scatter/placing.cpp, but with nothing remembered from cell to cell.
#include "world/dress/world_species.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <optional>

#include "core/random.h"
#include "overlay/clearing.h"
#include "scatter/species.h"
#include "tbk/encode/in_parallel.h"

namespace terrabake {
namespace {

/// A species' limit holds for this many of a world's cells, so that a wide world is no barer than a small one.
constexpr double cells_under_limit = 4096.0 * 4096.0;

/// Chance must not take the count past the limit.
constexpr double share_of_limit = 0.95;

/// A tile with no more cells of a species than this is not thinned, however coarse it is.
constexpr double unthinned_cells = 1024;

/// In metres. Plants that grow closer than this are too small to see from a coarse tile.
constexpr double least_tall_spacing = 2;

/// The one cell that stands for a square of 2^`halvings` of them a side.
glm::ivec2 chosen_cell(glm::ivec2 square, int halvings, std::uint64_t seed) {
    for (; halvings > 0; --halvings) {
        const std::uint64_t lot = hash_of(seed + halvings, square.x, square.y);
        square = 2 * square + glm::ivec2(lot & 1, lot >> 1 & 1);
    }
    return square;
}

}  // namespace

WorldSpecies::Point WorldSpecies::Kind::point(const glm::ivec2& cell) const {
    const std::uint64_t key = hash_of(seed + (static_cast<std::uint64_t>(cell.y) << 32) + cell.x);
    return {(glm::dvec2(cell) + glm::dvec2(key & 0xFFFF, key >> 16 & 0xFFFF) / 65536.0) * spacing, key};
}

bool WorldSpecies::Kind::stands(const glm::ivec2& cell, const Point& own) const {
    for (int i = 0; i < 9; ++i) {
        const Point other = point(cell + glm::ivec2(i % 3 - 1, i / 3 - 1));
        const glm::dvec2 apart = other.place - own.place;
        if (other.key > own.key && glm::dot(apart, apart) < spacing * spacing) return false;
    }
    return true;
}

bool WorldSpecies::Kind::takes(const Point& point, float density_there) const {
    const float lot = random_unit(point.key);
    if (lot >= density_there || rules.clumping == 0) return lot < density_there;
    return lot < density_there * glm::mix(1.0F, clump_share(seed, spacing, point.place), rules.clumping);
}

WorldSpecies::WorldSpecies(const Terrain& world, const WorldGrid& grid, const Heightfield& overview,
                           const MaterialSet& set, const LayerRules& rules, std::uint64_t seed, Remarks& remarks)
    : overview_(overview), measures_(rules.measures()) {
    std::vector<std::size_t> in_set = placing_order(set, world.look);
    // A built-in set has species for all kinds of land. A user's own may grow in a spot that the overview misses.
    std::erase_if(in_set, [&](std::size_t i) {
        return set.species[i].limit == 0 || (set.files.empty() && SpeciesDensity(set.species[i], rules).mean() == 0);
    });
    order_.resize(in_set.size());

    const double area = std::min(grid.size.x * grid.size.y, cells_under_limit * grid.cell().x * grid.cell().y);
    const double root_step = grid.tile_cells * std::max(grid.cell().x, grid.cell().y) / 65535;
    ThinnedSpecies thinned;
    for (std::size_t i = 0; i < set.species.size(); ++i) {
        const auto rank = std::ranges::find(in_set, i);
        if (rank == in_set.end()) continue;
        order_[rank - in_set.begin()] = kinds_.size();
        Kind& kind = kinds_.emplace_back(set.species[i], rules);
        kind.seed = hash_of(seed, i);
        const double cells =
            kind.density.cells_for(share_of_limit * static_cast<double>(kind.rules.limit), world.water.share);
        // Rounding two roots must not bring them closer than was asked.
        kind.spacing = std::max({kind.rules.spacing + 3 * root_step, std::sqrt(area / cells), 16 * root_step});
        kind.has_cover = needs_cover(kind.rules, world.look, kind.spacing);
        // Only exports read the table of a species that is grown, so the limit holds for the whole world.
        if (kind.has_cover) kind.spacing = std::max(kind.spacing, std::sqrt(grid.size.x * grid.size.y / cells));
        if (!kind.has_cover) thinned.add(kind.rules, kind.spacing);
        kind.mesh = species_mesh(kind.rules, kind.seed, remarks);
    }
    thinned.report(remarks);
}

SpeciesCover WorldSpecies::cover_of(const Kind& kind, const Planting& planting) const {
    const TileSite& site = planting.site;
    const bool is_small = kind.rules.spacing < least_tall_spacing;
    if (!kind.has_cover || (is_small && site.stride() > 1 && site.key.level > 0)) return {};
    const int texels = is_small ? 4 : 2;
    const Clearing clearing(planting.tile, kind.rules.spacing / 2);
    const auto open_ground = [&](const glm::dvec2& uv) -> std::optional<SurfacePoint> {
        const glm::dvec2 place = site.place_of(uv * glm::dvec2(site.sides()) - static_cast<double>(site.margin));
        const glm::dvec2 within = place - site.centre();
        const float least_shore = least_cover_shore_distance * static_cast<float>(texels) / 2;
        if (planting.shore_distance(place) < least_shore || clearing.covers(within.x, within.y)) return std::nullopt;
        return surface_at(planting, place);
    };
    return kind.density.cover((site.sides() + 4 * texels - 1) / (4 * texels) * 4, open_ground, kind.seed);
}

/// Levels that know no more than the overview all ask it, and so agree on which plants there are.
bool WorldSpecies::is_finer_than_overview(const TileSite& site) const {
    return site.texel.x < 0.75 * overview_.cell_width() && site.key.level > 0;
}

SurfacePoint WorldSpecies::surface_at(const Planting& planting, const glm::dvec2& place) const {
    return is_finer_than_overview(planting.site) ? planting.surface_at(place)
                                                 : surface_point(overview_, place.x, place.y);
}

int WorldSpecies::halvings_on(const Kind& kind, const TileSite& site) const {
    const glm::dvec2 finest = glm::min(site.grid.cell() * static_cast<double>(site.grid.tile_cells), site.grid.size);
    double cells = finest.x * finest.y / (kind.spacing * kind.spacing);
    int halvings = 0;
    for (int stride = 1; stride < site.stride(); stride *= 2) {
        if (4 * cells > unthinned_cells) {
            ++halvings;
        } else {
            cells *= 4;
        }
    }
    return halvings;
}

/// The neighbour's density is taken at this point, which is close by.
bool WorldSpecies::is_crowded_out(std::size_t number, const Point& point, const SurfacePoint& surface) const {
    for (std::size_t rank = 0; order_[rank] != number; ++rank) {
        const Kind& other = kinds_[order_[rank]];
        const double room = (other.rules.spacing + kinds_[number].rules.spacing) / 4;
        const glm::ivec2 first = glm::floor((point.place - room) / other.spacing);
        const glm::ivec2 last = glm::floor((point.place + room) / other.spacing);
        for (glm::ivec2 cell = first; cell.y <= last.y; ++cell.y) {
            for (cell.x = first.x; cell.x <= last.x; ++cell.x) {
                const Point rival = other.point(cell);
                if (glm::distance(rival.place, point.place) < room && other.stands(cell, rival) &&
                    other.takes(rival, other.density.at({&surface, 1}).front())) {
                    return true;
                }
            }
        }
    }
    return false;
}

std::vector<GrassInstance> WorldSpecies::place_kind(std::size_t number, const Planting& planting) const {
    const Kind& kind = kinds_[number];
    const TileSite& site = planting.site;
    const int halvings = halvings_on(kind, site);
    const glm::ivec2 first = glm::floor(site.low / std::ldexp(kind.spacing, halvings));
    const glm::ivec2 last = glm::floor(site.high / std::ldexp(kind.spacing, halvings));
    const bool is_finer = is_finer_than_overview(site);
    const Clearing clearing(planting.tile, kind.rules.spacing / 2);

    std::vector<std::vector<GrassInstance>> rows(last.y - first.y + 1);
    tbk::in_parallel(static_cast<int>(rows.size()), [&](int row) {
        std::vector<Point> points;
        std::vector<SurfacePoint> surfaces;
        for (int column = first.x; column <= last.x; ++column) {
            const glm::ivec2 cell = chosen_cell({column, first.y + row}, halvings, kind.seed);
            const Point point = kind.point(cell);
            if (!planting.holds(point.place) || !kind.stands(cell, point)) continue;
            const float shore =
                is_finer ? planting.shore_distance(point.place) : measures_.shore().at(site.grid.uv_of(point.place));
            if (shore < least_shore_distance) continue;
            points.push_back(point);
            surfaces.push_back(surface_at(planting, point.place));
        }
        const std::vector<float> densities = kind.density.at(surfaces);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const glm::dvec2 within = points[i].place - site.centre();
            if (!kind.takes(points[i], densities[i]) || clearing.covers(within.x, within.y) ||
                is_crowded_out(number, points[i], surfaces[i])) {
                continue;
            }
            if (const std::optional<Planting::Footing> footing = planting.footing_at(points[i].place))
                rows[row].push_back(
                    plant_instance(kind.rules, planting.roots, footing->steps, points[i].key, footing->ground));
        }
    });
    return spread_table(rows);
}

std::vector<Species> WorldSpecies::place(const Planting& planting) const {
    std::vector<Species> all;
    for (std::size_t number = 0; number < kinds_.size(); ++number) {
        const Kind& kind = kinds_[number];
        Species& species = all.emplace_back(planting.site.key.level == 0 ? kind.mesh : Species{});
        species.name = kind.rules.name;
        species.roots = planting.roots;
        species.scale_range = {kind.rules.scale.first, kind.rules.scale.second};
        species.instances = place_kind(number, planting);
        species.cover = cover_of(kind, planting);
    }
    return all;
}

}  // namespace terrabake
