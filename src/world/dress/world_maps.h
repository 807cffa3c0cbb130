#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "core/heightfield.h"
#include "material/rules.h"
#include "world/dress/site.h"

namespace terrabake {

/// The normal, occlusion and weight maps of a world's tiles.
class WorldMaps {
public:
    /// `terrace` is the step between the source's heights where that would show, and otherwise zero.
    WorldMaps(const WorldGrid& grid, const Heightfield& overview, const LayerRules& rules, float terrace);

    /// The samples that a tile's maps are drawn from, past its rim.
    static int apron(int stride);

    Maps bake(const TileSite& site) const;

    const LayerRules& rules_of(std::uint32_t level) const { return levels_[level].rules; }

private:
    struct Level {
        Level(const LayerRules& all, const glm::vec2& footprint) : rules(all, footprint) {}

        LayerRules rules;
        /// Coarse texels flatten the land. The rules take its slopes as this many times steeper, or rock would shrink
        /// from one level to the next.
        float steepening = 1;
        std::shared_ptr<const Heightfield> darkness;  ///< The world's occlusion, as blurred as this level stores it.
    };

    void find_steepening(const WorldGrid& grid, const Heightfield& overview);
    void find_darkness(const WorldGrid& grid, const Heightfield& overview);

    std::deque<Level> levels_;
    float terrace_;
    bool has_stripes_;
};

}  // namespace terrabake
