#pragma once

#include <cmath>
#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

#include "field/shape.h"
#include "overlay/water.h"

namespace terrabake {

/// The seas and lakes that were found on a world's overview. They say what water may stand at a place, and the finer
/// heights there say whether it does.
class WaterGuide {
public:
    struct Cell {
        float level = NAN;  ///< Of the water here or close by.
        /// 0 in open water, 1 in water beside land, and more on land, by the steps from there.
        std::uint8_t ashore = 0;
        bool is_deep = false;  ///< Whether its depth is known.
        bool is_void = false;  ///< Whether the survey left that water as voids.

        bool is_wet() const { return !std::isnan(level) && ashore <= 1; }
    };

    WaterGuide() = default;

    /// `picks` are the samples in which the bodies were found. If they are all of the world's, there is nothing
    /// between them to find.
    WaterGuide(const WaterBodies& bodies, const ShapedField& picks, bool is_full_grid);

    bool is_empty() const { return cells_.empty(); }

    /// Whether samples this far apart can tell more than the guide's own. Filtering spreads land into level water.
    bool is_refined_by(const glm::dvec2& spacing, bool are_filtered) const {
        return !is_full_grid_ && spacing.x < (are_filtered ? 0.4 : 0.75) * size_.x / (count_.x - 1);
    }

    /// The nearest. Past the world's edge the water carries on, but not over a border.
    Cell at(const glm::dvec2& place) const;

    /// Whether ground of this height in a cell lies in its water.
    bool floods(const Cell& cell, float height) const;

    /// Whether ground lies under a level by more than rounding could make it.
    bool is_under(float height, float level) const { return height < level - rounding_; }

    /// Without any border.
    const glm::dvec2& size() const { return size_; }
    bool has_border() const { return has_border_; }

private:
    void spread_ashore(const WaterBodies& bodies);

    glm::dvec2 size_{1};
    glm::ivec2 count_{2};
    bool has_border_ = false;
    bool is_full_grid_ = false;
    float rounding_ = 0;
    float noise_ = 0;  ///< By which a survey's water strays from its level.
    std::vector<Cell> cells_;
};

}  // namespace terrabake
