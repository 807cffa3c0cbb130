#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/ground.h"
#include "core/map_frame.h"
#include "terrabake/terrain.h"
#include "vegetation/sight.h"
#include "vegetation/thinning.h"

namespace terrabake::vegetation {

/// What is grown. All but the density is the same on every tile.
struct Sowing {
    const GrassCover* cover;
    const Texture* density;
    std::array<float, 2> scale_range;
    float reach;  ///< That no part of a plant passes, from its root.
    float lean = 1;
    float clumping = 0;
    double jitter = 0.04;  ///< As a share of a plot's side. It hides the rows, at the cost of the even spacing.
};

/// Grows plants from a density round the eye. The ground is cut into plots, and a plot's plants follow from its place
/// in the world alone, so they are the same on every visit and on every tile. Any leading part of them is evenly
/// spread.
class Plots {
public:
    Plots(const Sowing& sowing, const Terrain& tile);

    /// The furthest that plants are grown from the eye.
    float range() const;

    /// Narrows the next calls to the plots that `sight` may see within a distance.
    void look(const Sight& sight, float distance);

    /// About the sum of `cost(distance)` over the plants that `select` would give, but far quicker.
    double estimate(const Sight& sight, const Thinning& thinning, const std::function<double(float)>& cost) const;

    /// The nearest plots come first.
    std::vector<PlantPose> select(const Sight& sight, const Thinning& thinning);

private:
    struct Grown {
        PlantPose plant;
        float rank;
    };

    struct Plot {
        glm::ivec2 place{0};
        std::optional<glm::vec3> centre;  ///< Nothing off the terrain.
        float radius = 0;
        float fullness = 0;  ///< About the share of its places that get a plant on this tile.
        float in_view = 1;   ///< And the share of it that the last sight had.
        int tried = 0;       ///< Of those places.
        std::vector<Grown> plants;
    };

    Plot& plot_at(const glm::ivec2& place);
    void grow(Plot& plot, float last_rank) const;
    PlantPose plant_at(const glm::dvec2& point, const Ground::Point& ground, std::uint64_t key) const;
    float density_at(const glm::dvec2& point) const;
    /// A noise from 0 to 1, with about so many patches along a plot.
    float patch_at(const glm::dvec2& point, double patches, int draw) const;

    Sowing sowing_;
    Ground ground_;
    glm::dvec2 origin_;  ///< The tile's, in the world. Points are in the tile's space, and plots in the world's.
    glm::dvec2 half_size_;
    MapFrame mapped_;
    glm::ivec2 density_size_{0};
    std::vector<std::uint8_t> density_;
    double plot_side_ = 1;
    float summit_ = 0;
    std::map<std::pair<int, int>, Plot> plots_;
    std::vector<Plot*> seen_;
};

}  // namespace terrabake::vegetation
