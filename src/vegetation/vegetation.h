// Which plants a view needs, and in how much detail. The preview and the viewer share it.
#pragma once

#include <cstddef>
#include <vector>

#include "terrabake/terrain.h"
#include "vegetation/meadow.h"
#include "vegetation/sight.h"
#include "vegetation/stand.h"

namespace terrabake {

struct PlantBatch {
    std::size_t species = 0;  ///< In `Terrain::scatter`.
    std::size_t level = 0;
    std::vector<PlantPose> plants;
};

struct VisiblePlants {
    std::vector<PlantBatch> batches;  ///< None is empty. The finer levels come first, since they hide the others.
    std::vector<PlantPose> tufts;     ///< Of `Terrain::grass`'s mesh, grown from `Terrain::grass_cover`. Nearest first.
    std::size_t triangles = 0;
};

/// The terrain must outlive it. It keeps the grass that it grew last, so one thread may use it at a time.
class Vegetation {
public:
    explicit Vegetation(const Terrain& terrain);

    /// With at most `budget` triangles. Detail goes first, and then the far plants are thinned. The same sight and
    /// budget always give the same plants.
    VisiblePlants select(const Sight& sight, std::size_t budget);

private:
    std::vector<vegetation::Stand> stands_;
    vegetation::Meadow meadow_;
};

}  // namespace terrabake
