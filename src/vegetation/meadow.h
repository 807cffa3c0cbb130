#pragma once

#include <cstddef>
#include <cstdint>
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

/// Grows a terrain's `grass_cover` round the eye. The ground is cut into plots, and a plot's tufts follow from its
/// place in the world alone, so they are the same on every visit and on every tile. Any leading part of them is evenly
/// spread.
class Meadow {
public:
    Meadow(const Terrain& root, const Terrain& tile);

    /// Narrows the next calls to the plots that `sight` may see.
    void look(const Sight& sight);

    /// About the triangles that `select` would take, but far quicker. `focal_pixels` is the sight's, or less to save
    /// triangles.
    double estimate(const Sight& sight, float focal_pixels) const;

    /// The nearest plots come first.
    std::vector<PlantPose> select(const Sight& sight, float focal_pixels);

    std::size_t tuft_triangles() const { return root_->grass.indices.size() / 3; }

private:
    struct Tuft {
        PlantPose plant;
        float rank;
    };

    struct Plot {
        glm::ivec2 place{0};
        std::optional<glm::vec3> centre;  ///< Nothing off the terrain.
        float radius = 0;
        float fullness = 0;  ///< About the share of its places that get a tuft on this tile.
        int tried = 0;       ///< Of those places.
        std::vector<Tuft> tufts;
    };

    Thinning thinning(float focal_pixels) const;
    Plot& plot_at(const glm::ivec2& place);
    void grow(Plot& plot, float last_rank) const;
    PlantPose tuft_at(const glm::dvec2& point, const Ground::Point& ground, std::uint64_t key) const;
    float density_at(const glm::dvec2& point) const;

    const Terrain* root_;
    Ground ground_;
    glm::dvec2 origin_;  ///< The tile's, in the world. Points are in the tile's space, and plots in the world's.
    glm::dvec2 half_size_;
    MapFrame mapped_;
    glm::ivec2 density_size_{0};
    std::vector<std::uint8_t> density_;
    double plot_side_ = 1;
    float tuft_height_ = 0;
    float summit_ = 0;
    std::map<std::pair<int, int>, Plot> plots_;
    std::vector<Plot*> seen_;
};

}  // namespace terrabake::vegetation
