#include "mesh/cut/cut_tile.h"

#include <utility>
#include <vector>

#include "mesh/adaptive/tolerance.h"
#include "mesh/cut/cutter.h"

namespace terrabake::cut {

std::optional<Mesh> cut_tile(const Heightfield& field, double height, double bound, const MeshResult& whole,
                             Rings rings) {
    if (rings.empty()) return std::nullopt;
    const FineGrid grid(field);
    const std::int32_t scale = grid.steps_per_cell() / tile_steps_per_cell;
    for (Ring& ring : rings) {
        for (Corner& corner : ring) corner = {corner.x * scale, corner.z * scale};
    }
    std::vector<Corner> rim;
    for (const auto& point : whole.mesh.points) {
        const Corner corner = grid.corner_at(point[0], point[2]);
        if (grid.lie_on_one_side(corner, corner)) rim.push_back(corner);
    }
    const adaptive::Input input(field, height);
    const adaptive::Tolerance tolerance(input, bound);
    const BandRules rules{.lattice = tolerance.lattice(),
                          .bound = tolerance.bound(),
                          .water = input.water.exists() && tolerance.keeps_water_level() ? &input.water : nullptr,
                          .shared_rim = rim};
    std::optional<CutMesh> inside = Cutter(field, std::move(rings)).try_cut(whole.mesh, rules);
    if (!inside) return std::nullopt;
    return std::move(inside->mesh);
}

}  // namespace terrabake::cut
