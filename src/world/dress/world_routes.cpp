#include "world/dress/world_routes.h"

#include <algorithm>
#include <cmath>

#include "overlay/marking/canvas.h"
#include "overlay/marking/routes.h"
#include "overlay/marking/strokes.h"
#include "overlay/marking/style.h"

namespace terrabake {
namespace {

/// As on a map, a route gets narrower on the ground as the eye comes closer.
constexpr double widest_route_texels = 6;

constexpr std::size_t tile_route_triangles = 4000;

std::set<std::pair<int, int>> tiles_crossed(const std::vector<marking::Stroke>& strokes, const glm::dvec2& world,
                                            const glm::dvec2& tile) {
    const double step = std::min(tile.x, tile.y) / 4;
    std::set<std::pair<int, int>> tiles;
    for (const marking::Stroke& stroke : strokes) {
        for (std::size_t i = 1; i < stroke.points.size(); ++i) {
            const double steps = std::ceil(glm::distance(stroke.points[i - 1], stroke.points[i]) / step);
            for (int along = 0; along <= steps; ++along) {
                const glm::dvec2 at = glm::mix(stroke.points[i - 1], stroke.points[i], along / steps) + world / 2.0;
                const glm::ivec2 low = glm::floor((at - step) / tile);
                const glm::ivec2 high = glm::floor((at + step) / tile);
                tiles.insert({{low.x, low.y}, {high.x, low.y}, {low.x, high.y}, {high.x, high.y}});
            }
        }
    }
    return tiles;
}

}  // namespace

WorldRoutes::WorldRoutes(const Overlays& overlays, const Terrain& world, const WorldGrid& grid)
    : overlays_(overlays), levels_(grid.levels) {
    const double narrowest = world.look == Look::life ? marking::life_route_width : 0;
    for (int number = 1; number < grid.levels && !overlays.files.empty(); ++number) {
        const glm::dvec2 texel = grid.texel_of(number);
        Level& level = levels_[number];
        level.em = std::min(marking::route_em_size(overlays, world),
                            std::max(widest_route_texels * texel.x, narrowest) / marking::route_width);
        level.crossed = tiles_crossed(marking::strokes_within(overlays, marking::footprint(world), level.em), grid.size,
                                      texel * static_cast<double>(grid.tile_cells));
    }
}

Markings WorldRoutes::draw(const Terrain& tile, const TileSite& site) const {
    const Level& level = levels_[site.key.level];
    if (!level.crossed.contains({site.key.column, site.key.row})) return {};
    std::vector<marking::Stroke> strokes = marking::strokes_within(overlays_, {site.low, site.high}, level.em);
    for (marking::Stroke& stroke : strokes) {
        for (marking::Point& point : stroke.points) point -= site.centre();
    }
    const marking::Surface surface(tile);
    strokes = marking::strokes_on(surface, strokes);
    if (strokes.empty()) return {};
    marking::Canvas canvas;
    // The root has more lines to draw than any tile, and has warned of what that cost.
    Remarks unheard;
    marking::draw_routes(canvas, std::move(strokes), surface, level.em,
                         std::min(overlays_.max_triangles, tile_route_triangles), unheard);
    return std::move(canvas).finish();
}

}  // namespace terrabake
