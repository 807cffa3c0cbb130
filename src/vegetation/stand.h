#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <memory>
#include <vector>

#include "terrabake/terrain.h"
#include "vegetation/plots.h"
#include "vegetation/sight.h"
#include "vegetation/thinning.h"

namespace terrabake::vegetation {

/// The instances of one species, sorted into cells, so that choosing them costs in step with how many are chosen; or
/// else those that are grown from its cover.
/// `focal_pixels` is the sight's, or less to save triangles.
class Stand {
public:
    /// `kind` is the root's, which has the meshes, and `species` the tile's.
    Stand(const Species& kind, const Species& species, const Terrain& tile);

    /// Narrows the next calls to the cells that `sight` may see.
    void look(const Sight& sight);

    /// About the triangles that `select` would take, but far quicker.
    double estimate(const Sight& sight, float focal_pixels) const;

    /// The plants to draw at each level.
    std::vector<std::vector<PlantPose>> select(const Sight& sight, float focal_pixels);

    std::size_t triangles_of(std::size_t level) const { return triangles_[level]; }

private:
    struct Cell {
        glm::vec3 centre;
        float radius;  ///< Round its roots.
        std::uint32_t first;
        std::uint32_t count;
        float rank_step;  ///< From each of its plants to the next.
    };

    /// A level of detail, and the share of the pixels that it does not leave to the next.
    struct Detail {
        std::size_t level;
        float share;
    };

    void sort_into_cells();
    Thinning thinning(float focal_pixels) const;
    Detail detail_for(float pixels) const;
    double triangles_of(const Detail& detail) const;

    template <class Visit>
    void visit_plants(const Cell& cell, const Sight& sight, float focal_pixels, Visit visit) const;

    const Species* species_;
    std::vector<std::size_t> triangles_;  ///< For each level.
    std::vector<float> least_pixels_;     ///< That the reach must span for each level to be drawn.
    float reach_ = 0;                     ///< From the root to the furthest vertex, at scale 1.
    float usual_reach_ = 0;
    bool has_foliage_ = false;
    std::vector<std::uint32_t> order_;  ///< Of the instances: cell by cell, and by rank within each.
    std::vector<Cell> cells_;
    std::vector<Cell> seen_;
    std::unique_ptr<Plots> plots_;  ///< In place of the cells.
};

}  // namespace terrabake::vegetation
