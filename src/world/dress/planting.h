#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <optional>

#include "core/geometry.h"
#include "core/ground.h"
#include "material/geography.h"
#include "material/measures.h"
#include "world/dress/site.h"

namespace terrabake {

/// A tile that has its geometry, water and routes, as what grows on it needs it.
class Planting {
public:
    struct Footing {
        std::array<std::uint16_t, 2> steps;  ///< X and Z within `roots`.
        Ground::Point ground;
    };

    Planting(const Terrain& terrain, const TileSite& place)
        : tile(terrain),
          site(place),
          roots(bounds_of(terrain.geometry)),
          ground_(terrain.geometry),
          shore_(terrain.water) {}

    const Terrain& tile;
    const TileSite& site;
    const Bounds roots;

    /// A place belongs to one tile of each level.
    bool holds(const glm::dvec2& place) const {
        return place.x >= site.low.x && place.x < site.high.x && place.y >= site.low.y && place.y < site.high.y;
    }

    /// As `ShoreDistance::at`, on the tile's own map.
    float shore_distance(const glm::dvec2& place) const { return shore_.at(site.map_uv_of(place)); }

    /// By the level's samples.
    SurfacePoint surface_at(const glm::dvec2& place) const {
        const glm::dvec2 within = place - site.ground_centre();
        const SurfacePoint point = surface_point(site.ground, within.x, within.y);
        return {{place.x, point.position.y, place.y}, point.upness};
    }

    /// The nearest root that can be stored, unless it is off the mesh.
    std::optional<Footing> footing_at(const glm::dvec2& place) const {
        const glm::dvec2 low(roots.low[0], roots.low[2]);
        const glm::dvec2 extent = glm::max(glm::dvec2(roots.high[0], roots.high[2]) - low, 1e-30);
        const glm::dvec2 exact = (place - site.centre() - low) / extent * 65535.0;
        // The outermost steps may have been rounded off the mesh.
        const glm::dvec2 steps = glm::clamp(glm::round(exact), 1.0, 65534.0);
        if (std::max(std::abs(steps.x - exact.x), std::abs(steps.y - exact.y)) > 2) return std::nullopt;
        const glm::dvec2 at = low + extent * steps / 65535.0;
        const std::optional<Ground::Point> point = ground_.at(at.x, at.y);
        if (!point) return std::nullopt;
        return Footing{{static_cast<std::uint16_t>(steps.x), static_cast<std::uint16_t>(steps.y)}, *point};
    }

private:
    Ground ground_;
    ShoreDistance shore_;
};

}  // namespace terrabake
