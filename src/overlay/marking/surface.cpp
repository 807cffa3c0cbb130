#include "overlay/marking/surface.h"

#include <algorithm>
#include <cmath>

#include "core/mesh.h"
#include "mesh/pack.h"
#include "overlay/marking/style.h"

namespace terrabake::marking {
namespace {

/// In the form that `Ground` can search.
Geometry water_as_geometry(const Terrain& terrain) {
    const Water& water = terrain.water;
    if (water.indices.empty()) return {};
    const double step = std::max(longest_side(terrain), terrain.size[1]) / (1 << 20);
    Mesh mesh{{{0, 0, 0}, {step, step, step}}};
    for (const WaterVertex& vertex : water.vertices) {
        const auto along = [&](std::size_t axis) {
            return static_cast<std::int32_t>(std::lrint(vertex.position[axis] / step));
        };
        mesh.points.push_back({along(0), along(1), along(2)});
    }
    for (std::size_t i = 0; i + 2 < water.indices.size(); i += 3) {
        mesh.triangles.push_back({water.indices[i], water.indices[i + 1], water.indices[i + 2]});
    }
    return pack_geometry(std::move(mesh));
}

}  // namespace

Surface::Surface(const Terrain& terrain, const Heightfield* finer)
    : water_geometry_(water_as_geometry(terrain)), ground_(terrain.geometry), water_(water_geometry_), finer_(finer) {}

std::optional<double> Surface::height(const Point& point) const {
    std::optional<double> ground = ground_.height_at(point.x, point.y);
    if (!ground) return std::nullopt;
    if (finer_ != nullptr) ground = finer_->height_at(point.x, point.y);
    const auto water = water_.height_at(point.x, point.y);
    return std::max(water.value_or(*ground), *ground);
}

std::optional<Point> Surface::nearest(const Point& point, double reach) const {
    if (height(point)) return point;
    static const Path directions = compass(2);
    std::optional<Point> found;
    Point inward(0);
    for (const Point& direction : directions) {
        if (!height(point + reach * direction)) continue;
        found = point + reach * direction;
        inward += direction;
    }
    if (!found) return std::nullopt;
    if (glm::length(inward) > 0.5) {
        if (const Point within = point + reach * glm::normalize(inward); height(within)) found = within;
    }
    return edge_between(*found, point);
}

Point Surface::edge_between(Point on, Point off) const {
    for (int i = 0; i < 8; ++i) {
        const Point middle = (on + off) / 2.0;
        (height(middle) ? on : off) = middle;
    }
    return on;
}

}  // namespace terrabake::marking
