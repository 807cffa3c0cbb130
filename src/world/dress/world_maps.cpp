#include "world/dress/world_maps.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <optional>
#include <span>
#include <utility>

#include "field/resample.h"
#include "material/maps.h"
#include "material/terraces.h"
#include "tbk/encode/in_parallel.h"
#include "tbk/picture/occlusion.h"

namespace terrabake {
namespace {

static_assert(TileSite::apron == tbk::TileSurface::apron);

/// Halving more often than this has wiped out any terraces.
constexpr int last_terraced_stride = 2;

/// Of a tent that reaches to the next node, as a share of their spacing.
constexpr double tent_sigma = 0.4;

constexpr float most_steepening = 4;

/// A field of about this spacing, if that is coarser than its own.
Heightfield coarsened(const Heightfield& field, const glm::dvec2& spacing) {
    const glm::ivec2 samples(glm::ceil(glm::dvec2(field.width, field.depth) / spacing - 1e-6) + 1.0);
    return resample_copy(field, std::clamp(samples.x, 2, field.columns), std::clamp(samples.y, 2, field.rows));
}

/// The root of the mean square of the slopes of the cells that hold these points. Steep land counts most, as it does in
/// the rules.
double typical_slope(const Heightfield& field, std::span<const SurfacePoint> points) {
    const glm::dvec2 cell(field.cell_width(), field.cell_depth());
    const glm::dvec2 half(field.width / 2, field.depth / 2);
    double sum = 1e-12;
    for (const SurfacePoint& point : points) {
        const glm::ivec2 at = glm::clamp(glm::ivec2((glm::dvec2(point.position.x, point.position.z) + half) / cell),
                                         glm::ivec2(0), glm::ivec2(field.columns, field.rows) - 2);
        const double diagonal = field.at(at.x, at.y) - field.at(at.x + 1, at.y + 1);
        const double other = field.at(at.x, at.y + 1) - field.at(at.x + 1, at.y);
        const glm::dvec2 slope = glm::dvec2(diagonal + other, diagonal - other) / (2.0 * cell);
        sum += glm::dot(slope, slope);
    }
    return std::sqrt(sum);
}

float steepened(float upness, float factor) {
    return upness / std::sqrt(upness * upness + factor * factor * std::max(1 - upness * upness, 0.0F));
}

/// What a flat bake of the field would have, with a sample in the middle of each cell.
Heightfield darkness_of_field(const Heightfield& field) {
    if (std::min(field.columns, field.rows) < 3) return {2, 2, field.width, field.depth, std::vector<float>(4)};
    const Image occlusion =
        tbk::occlusion_of(field, horizon_reach * std::max(field.width, field.depth), tbk::in_parallel);
    Heightfield darkness{occlusion.width, occlusion.height, field.width - field.cell_width(),
                         field.depth - field.cell_depth(), std::vector<float>(occlusion.pixels.size())};
    // The outermost cells see no horizon beyond the rim. Blurred, they would make a bright frame round a coarse level.
    const int blind = std::min(3, (std::min(darkness.columns, darkness.rows) - 1) / 2);
    for (int row = 0; row < darkness.rows; ++row) {
        const Rgba8* pixels = &occlusion.at(0, std::clamp(row, blind, darkness.rows - 1 - blind));
        for (int column = 0; column < darkness.columns; ++column)
            darkness.at(column, row) =
                static_cast<float>(255 - pixels[std::clamp(column, blind, darkness.columns - 1 - blind)][0]);
    }
    return darkness;
}

}  // namespace

WorldMaps::WorldMaps(const WorldGrid& grid, const Heightfield& overview, const LayerRules& rules, float terrace)
    : terrace_(terrace), has_stripes_(overview.columns == grid.cells.x + 1 && has_stripes(overview)) {
    for (int level = 0; level < grid.levels; ++level) levels_.emplace_back(rules, grid.texel_of(level) / grid.size);
    find_steepening(grid, overview);
    const double stride = overview.cell_width() / grid.cell().x;
    if (terrace == 0 || stride > last_terraced_stride + 0.5) {
        find_darkness(grid, overview);
    } else {
        find_darkness(grid, without_terraces(overview, terrace, 1 / stride, overview.cell_width()));
    }
}

void WorldMaps::find_steepening(const WorldGrid& grid, const Heightfield& overview) {
    const std::span<const SurfacePoint> land = levels_.front().rules.measures().land();
    const double true_slope = typical_slope(overview, land);
    Heightfield coarse;
    for (int level = grid.levels - 1; level >= 0; --level) {
        const glm::dvec2 texel = grid.texel_of(level);
        if (texel.x < 1.5 * overview.cell_width() && texel.y < 1.5 * overview.cell_depth()) continue;
        coarse = coarsened(coarse.heights.empty() ? overview : coarse, texel);
        levels_[level].steepening =
            std::clamp(static_cast<float>(true_slope / typical_slope(coarse, land)), 1.0F, most_steepening);
    }
}

void WorldMaps::find_darkness(const WorldGrid& grid, const Heightfield& overview) {
    auto darkness = std::make_shared<const Heightfield>(darkness_of_field(overview));
    double blurred = 0;  // The sigma so far, in metres.
    for (int level = grid.levels - 1; level >= 0; --level) {
        const glm::dvec2 spacing = grid.texel_of(level) * double{tbk::shade_spacing};
        const double wanted = tent_sigma * spacing.x;
        const double more = std::sqrt(std::max(wanted * wanted - blurred * blurred, 0.0)) / darkness->cell_width();
        if (more > 0.5) {
            darkness = std::make_shared<const Heightfield>(coarsened(blur(*darkness, more), spacing / 2.0));
            blurred = wanted;
        }
        levels_[level].darkness = darkness;
    }
}

int WorldMaps::apron(int stride) {
    return TileSite::apron + (stride > last_terraced_stride ? 0 : stride == 1 ? terrace_reach : halved_terrace_reach);
}

Maps WorldMaps::bake(const TileSite& site) const {
    const Level& level = levels_[site.key.level];
    tbk::TileSurface tile{site.key.level == 0 ? tbk::SurfaceKind::root : tbk::SurfaceKind::tile,
                          {},
                          site.texel,
                          {tbk::shade_nodes(site.span.x), tbk::shade_nodes(site.span.y)}};
    tile.is_far = site.is_far();
    const auto smooth = [&](const Heightfield& part) {
        return without_terraces(part, terrace_, 1.0 / site.stride(), site.texel.x);
    };
    const int reach = terrace_ > 0 ? apron(site.stride()) - TileSite::apron : 0;
    tile.corners = reach > 0 ? site.smoothed_ground(reach, smooth) : site.ground;
    for (int row = 0; row < tile.shade.height; ++row) {
        for (int column = 0; column < tile.shade.width; ++column) {
            const glm::dvec2 place = site.place_of(glm::ivec2(column, row) * tbk::shade_spacing);
            tile.shade.row(row)[column] =
                static_cast<std::int32_t>(tbk::shade_unit * level.darkness->height_at(place.x, place.y));
        }
    }

    std::optional<Heightfield> even;
    if (has_stripes_ && site.stride() <= last_terraced_stride) even = blur(tile.corners, stripe_sigma / site.stride());
    const int before = TileSite::apron - site.margin;

    tbk::SurfaceEncoder surface(tile);
    std::vector<tbk::Cover> covers =
        find_covers(level.rules, site.sides(), site.is_far(), [&](int y, std::span<SurfacePoint> points) {
            for (int x = 0; x < site.sides().x; ++x) {
                const glm::dvec2 place = site.place_of_map_texel(x, y);
                const float upness =
                    even ? cell_upness(*even, x + before, y + before, site.texel) : surface.normal_at(x, y).y;
                points[x] = {{place.x, surface.height_at(x, y), place.y},
                             level.steepening > 1 ? steepened(upness, level.steepening) : upness};
            }
        });
    return std::move(surface).finish(std::move(covers), tile.kind == tbk::SurfaceKind::root);
}

}  // namespace terrabake
