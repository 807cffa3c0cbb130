// Which plants a view needs, and in how much detail. The preview and the viewer share it.
#pragma once

#include <cstddef>
#include <span>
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

class Vegetation;

struct VegetationInSight {
    Vegetation* vegetation;
    Sight sight;  ///< In its tile's space.
};

/// The plants of each tile, with at most `budget` triangles in all. Detail goes first, and then the far plants are
/// thinned, alike on every tile. The same sights and budget always give the same plants.
std::vector<VisiblePlants> select_plants(std::span<const VegetationInSight> tiles, std::size_t budget);

/// The plants of one terrain, or of one tile of a world, whose root has their meshes. The terrains must outlive it. It
/// keeps the grass that it grew last, so one thread may use it at a time.
class Vegetation {
public:
    Vegetation(const Terrain& root, const Terrain& tile);
    explicit Vegetation(const Terrain& terrain) : Vegetation(terrain, terrain) {}

    /// `select_plants` for this one alone.
    VisiblePlants select(const Sight& sight, std::size_t budget);

private:
    friend std::vector<VisiblePlants> select_plants(std::span<const VegetationInSight> tiles, std::size_t budget);

    std::vector<vegetation::Stand> stands_;
    vegetation::Meadow meadow_;
};

}  // namespace terrabake
