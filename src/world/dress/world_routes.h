#pragma once

#include <set>
#include <utility>
#include <vector>

#include "overlay/markings.h"
#include "world/dress/site.h"

namespace terrabake {

/// The overlays' lines, on the tiles below the root. The root has the pins, the labels and the legend.
class WorldRoutes {
public:
    /// The overlays must outlive it.
    WorldRoutes(const Overlays& overlays, const Terrain& world, const WorldGrid& grid);

    /// For a tile that has its geometry and water.
    Markings draw(const Terrain& tile, const TileSite& site) const;

private:
    struct Level {
        double em = 0;
        std::set<std::pair<int, int>> crossed;  ///< The columns and rows of the tiles that a line may touch.
    };

    const Overlays& overlays_;
    std::vector<Level> levels_;
};

}  // namespace terrabake
