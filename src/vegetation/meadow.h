#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/ground.h"
#include "terrabake/terrain.h"
#include "vegetation/sight.h"

namespace terrabake::vegetation {

/// Grows a terrain's `grass_cover` round the eye. The ground is cut into plots, and a plot's tufts follow from its
/// place alone, so they are the same on every visit. Any leading part of them is evenly spread.
class Meadow {
public:
    explicit Meadow(const Terrain& terrain);

    /// At most `most` tufts, the nearest plots first. `focal_pixels` is the sight's, or less to save triangles.
    /// Nothing if there would be more.
    std::optional<std::vector<PlantPose>> select(const Sight& sight, float focal_pixels, std::size_t most);

    std::size_t tuft_triangles() const { return terrain_->grass.indices.size() / 3; }

private:
    struct Tuft {
        PlantPose plant;
        float rank;
    };

    struct Plot {
        std::optional<glm::vec3> centre;  ///< Nothing off the terrain.
        float radius = 0;
        int tried = 0;  ///< Of its places for a tuft.
        std::vector<Tuft> tufts;
    };

    Plot& plot_at(const glm::ivec2& place);
    void grow(Plot& plot, const glm::ivec2& place, float last_rank) const;
    float density_at(const glm::dvec2& point) const;

    const Terrain* terrain_;
    Ground ground_;
    glm::ivec2 density_size_{0};
    std::vector<std::uint8_t> density_;
    double plot_side_ = 1;
    float tuft_height_ = 0;
    float summit_ = 0;
    std::map<std::pair<int, int>, Plot> plots_;
};

}  // namespace terrabake::vegetation
