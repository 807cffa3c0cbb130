// How finely each level is meshed.
#pragma once

#include <functional>
#include <vector>

#include "core/heightfield.h"
#include "mesh/mesher.h"
#include "world/bake/footprint.h"
#include "world/bake/quadtree.h"

namespace terrabake::world {

/// The finest level's bound where none is given. `source_step` is zero for floats.
double unseen_error(double cell_size, double height, double source_step);

/// Forecasts a level's triangles by meshing a few of its tiles, taken from where the overview is rough.
class Forecast {
public:
    using FieldOf = std::function<Heightfield(const TileKey&)>;

    /// The arguments must outlive it.
    Forecast(const Quadtree& tree, const Footprint& footprint, const Heightfield& overview, FieldOf field_of,
             double height, Effort effort);

    std::vector<Heightfield> probes(std::uint32_t level) const;
    double triangles_a_cell(const std::vector<Heightfield>& probes, double bound) const;

    /// The bound that each level is meshed to, the coarsest first, from the finest level's and its triangles a cell.
    std::vector<double> bounds(double finest_bound, double finest_density) const;

private:
    double roughness_of(const TileKey& key) const;

    const Quadtree& tree_;
    const Footprint& footprint_;
    const Heightfield& overview_;
    FieldOf field_of_;
    double height_;
    Effort effort_;
};

}  // namespace terrabake::world
