// Seas and lakes. docs/water.md says how they are told from dry land.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "core/heightfield.h"
#include "core/remarks.h"
#include "field/shape.h"
#include "material/dress.h"
#include "material/material_set.h"
#include "terrabake/terrain.h"

namespace terrabake {

struct WaterOptions {
    enum class Kind {
        automatic,
        off,
        length,  ///< An elevation in metres, or a height on the model where the source has no elevations.
        share,   ///< Of the terrain's height.
    };

    Kind kind = Kind::automatic;
    double level = 0;
};

/// From `auto`, `off`, `12m` or `20%`.
WaterOptions parse_water(std::string_view text);

/// Where water stands, on a grid of its own that lies inside any border. With no samples there is none.
struct WaterBodies {
    Heightfield levels;  ///< The y of the surface, or NaN on dry land.
    Heightfield ground;  ///< Equal to the level where the depth is not known.
};

/// Comes before meshing, since it levels the voids that it finds to be water. Other heights are left as they are.
WaterBodies find_water(ShapedField& shaped, const ShapeOptions& shape, const WaterOptions& options, Remarks& remarks);

/// Water over all that lies at or under a y.
WaterBodies flood_field(const Heightfield& field, double level);

/// The y of water that `find_water` could not look for: a kept mesh's, or the materials' own sea.
std::optional<double> level_after_meshing(const Terrain& terrain, const Heightfield* field, const WaterOptions& options,
                                          const MaterialSet& materials, const DressOptions& dress, Remarks& remarks);

/// Zero where no depth is known.
float deepest_of(const WaterBodies& bodies);

/// For a terrain that has turned out dry, if a level was asked for.
void warn_of_no_water(const WaterOptions& options, Remarks& remarks);

/// About as many triangles as `make_water` will need, and seldom fewer.
std::size_t water_triangle_allowance(const WaterBodies& bodies, bool has_outline);

/// For a terrain that has its size, place and geometry, and before it is dressed. A kept mesh has no `field` and no
/// `bodies`. Where there is no survey to search, `materials` may bring a sea of its own.
Water make_water(const Terrain& terrain, const Heightfield* field, WaterBodies bodies, const WaterOptions& options,
                 const MaterialSet& materials, const DressOptions& dress, Remarks& remarks);

}  // namespace terrabake
